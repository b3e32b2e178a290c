export function register(on) {
  on('prompt.mention', ($, e, next) => next(e))
}
