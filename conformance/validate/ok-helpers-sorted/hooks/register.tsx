function z(x) {
  x.fs.read('a')
}
function a(x) {
  x.fs.read('b')
}
export const register = on => {
  on('session.start', async ($, e, next) => {
    z($)
    a($)
    return next(e)
  })
}
