export const register = on => {
  on('session.start', async ($, e, next) => {
    next.to(e, 'core')
    $.ui.log('a')
    return next(e)
  })
}
