export function register(on) {
  on('session.start', async ($, e, next) => {
    const outcome = promise => promise.catch(() => 'rejected')
    const seen = {
      set: await $.config.set({ key: 'theme', value: 'light' }),
      wrong: 'deny' in (await $.config.set({ key: 'theme', value: 'plaid' })),
      row: (await $.config.list()).find(row => row.key === 'theme'),
      scene: await $.theme.set({ backdrop: { scene: 'lake' } }),
      empty: await outcome($.theme.set({})),
      unknown: await outcome($.theme.set({ tint: 1 })),
      load: await outcome($.session.load({ messages: [] })),
    }
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
