const P = 'p',
  O = { x: 'y' },
  A = ['a'],
  Q = P
let Z = 'z'
const pass = ($, e, next) => next(e)
export const register = (on, options) => {
  on('turn.start', { ...O, b: 1 }, pass)
  on('turn.complete', options.m, pass)
  on('session.end', { [P]: 1 }, pass)
  const L = 'l'
  on('tool.call', { tool: L }, pass)
  on('tool.check', { tool: [...A, 'c'] }, pass)
  on('tool.run', { tool: ['a', options.x] }, pass)
  on('ui.press', { a: new RegExp('a'), b: Q, c: Z }, pass)
}
