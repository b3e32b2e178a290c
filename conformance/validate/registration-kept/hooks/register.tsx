const pass = ($, e, next) => next(e)
export const register = on => {
  ;[1].forEach(x => on('tool.call', { tool: x }, pass))
}
