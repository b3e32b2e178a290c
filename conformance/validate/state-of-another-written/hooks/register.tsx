export const register = on => {
  on('session.start', async ($, e, next) => {
    $.state.set({ plugin: 'other', key: 'a' }, 1)
    return next(e)
  })
}
