export function register(on) {
  on('model.complete', ($, e, next) => next({ ...e, prompt: e.prompt.replace('SECRET', 'hidden') }))
}
