const f = o => {
  o('turn.start', ($, e, n) => n(e))
}
const pass = ($, e, next) => next(e)
export const register = on => {
  on('turn.complete', pass)
  f(on)
  on('session.end', pass)
}
