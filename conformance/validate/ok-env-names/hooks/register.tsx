export const register = on => {
  on('session.start', async ($, e, next) => {
    $.env.get('B')
    $.env.get(`A`)
    $.env.set('C', '1')
    return next(e)
  })
}
