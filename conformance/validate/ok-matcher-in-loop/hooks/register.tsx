const L = ['c', 'd']
const pass = ($, e, next) => next(e)
export const register = on => {
  for (const t of ['a', 'b']) on('tool.call', { tool: t }, pass)
  for (const t of L) on('tool.run', { tool: t }, pass)
  for (const t of ['a', 'b']) on('tool.check', { tool: `x${t}` }, pass)
}
