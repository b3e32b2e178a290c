import { f as g } from './o'
export const register = on => {
  on('session.start', async ($, e, next) => {
    g($)
    return next(e)
  })
}
