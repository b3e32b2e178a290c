// The request's id says which props to set, and which to leave out.
async function rewrite($, e, next) {
  const { set, drop } = JSON.parse(e.requestId)
  const { [drop]: _, ...kept } = e.props
  return next({ ...e, props: { ...kept, ...set } }).catch(() => {
    $.ui.log('refused')
    return next(e)
  })
}

export function register(on) {
  on('ui.render', { component: /^(A|C|I|Pl|Pr|S|T|U|W)/ }, rewrite)
}
