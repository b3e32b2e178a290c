const pass = ($, e, next) => next(e)
export const register = (on, options) => {
  on('ui.press', { component: 'Pane' }, pass)
  on('ui.press', { component: 'ToolUse' }, pass)
  on('ui.press', { plugin: 'a', component: 'Pane' }, pass)
  on('ui.render', { plugin: 'a' }, pass)
  on('ui.render', { component: 'BesidePrompt' }, pass)
  on('ui.render', options.m, pass)
  on('ui.render', { ...options }, pass)
  on('ui.render', { requestId: 'a' }, pass)
  on('ui.render', { component: /a/ }, pass)
  on('ui.press', { requestId: 'a' }, pass)
}
