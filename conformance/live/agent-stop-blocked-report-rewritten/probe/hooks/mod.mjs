export function register(on) {
  on('classic.SubagentStop', ($, e, next) => (e.stop_hook_active ? next(e) : { block: 'MORE PLEASE' }))
  on('agent.report', ($, e, next) => next({ ...e, text: `${e.text}, CHECKED` }))
}
