const outcomeOf = (call: Promise<unknown>) => call.then(() => ({ text: 'kept' }), () => ({ text: 'refused' }))
const jsonOf = (e: any) => 'x'.repeat(Number(e.args) - 2)

export const register = (on: any) => {
  on('command.run', { command: 'state' }, ($: any, e: any) => outcomeOf($.state.set({ plugin: 'sizes', key: 'a' }, jsonOf(e))))
  on('command.run', { command: 'lasting' }, ($: any, e: any) =>
    outcomeOf($.state.set({ plugin: 'sizes', key: 'b' }, jsonOf(e), { lasts: 'transcript' })),
  )
  on('command.run', { command: 'store' }, ($: any, e: any) => outcomeOf($.store.set('a', jsonOf(e))))
  on('command.run', { command: 'timeout' }, () => ({ text: typeof (AbortSignal as any).timeout }))
  on('ui.render', { component: 'Pane' }, ($: any, e: any) => {
    const { Box, Text } = $.ui.resolve(e)
    return Text({ children: Box({}) })
  }).catch(($: any, e: any) => $.ui.resolve(e).Text({ children: 'fallback' }))
}
