const pass = ($, e, next) => next(e)
export const register = on => {
  on('telemetry.log', pass)
}
