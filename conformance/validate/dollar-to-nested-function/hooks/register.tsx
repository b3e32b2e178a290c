export const register = on => {
  function f($) {
    $.fs.read('a')
  }
  on('session.start', ($, e, next) => {
    f($)
    return next(e)
  })
}
