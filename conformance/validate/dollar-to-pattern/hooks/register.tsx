function f({ fs }) {}
export const register = on => {
  on('session.start', async ($, e, next) => {
    f($)
    return next(e)
  })
}
