import type { Register } from 'claude-code'

export const register: Register = on => {
  on('session.append', (_, e, next) => next(e))
}
