export const register = on => {
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Client } = $.ui.resolve(e)
    return <Client key="a" module="./c.tsx" />
  })
}
