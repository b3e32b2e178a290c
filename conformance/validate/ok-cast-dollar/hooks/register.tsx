export const register = on => {
  on('session.start', async ($, e, next) => {
    ;($ as any).fs.read('a')
    $!.ui.log('a')
    ;($.fs as any).list()
    return next(e)
  })
}
