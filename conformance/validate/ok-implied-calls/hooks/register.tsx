export const register = on => {
  on('session.start', async ($, e, next) => {
    $.model.stream(e)
    return next(e)
  })
}
