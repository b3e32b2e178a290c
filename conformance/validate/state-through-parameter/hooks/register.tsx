import { atom, read, update, derive, memberOf } from 'claude-code'
const A = atom({ plugin: 's', key: 'a' }, 0)
function f($, a) {
  read($, a)
}
export const register = on => {
  on('session.start', async ($, e, next) => {
    f($, A)
    return next(e)
  })
}
