import { atom, read, update, derive, memberOf } from 'claude-code'
const B = { plugin: 's', key: 'b' }
const A = atom({ plugin: 's', key: 'a' }, 0),
  D = derive([A], x => x)
export const register = on => {
  on('session.start', async ($, e, next) => {
    read($, memberOf(A, e))
    read($, D)
    $.state.get({ ...B, id: e.id })
    return next(e)
  })
}
