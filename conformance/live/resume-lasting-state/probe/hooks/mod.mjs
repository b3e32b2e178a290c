const KEPT = { plugin: 'probe', key: 'kept' }
const DROPPED = { plugin: 'probe', key: 'dropped' }
const DENIED = { plugin: 'probe', key: 'denied' }
const LATE = { plugin: 'probe', key: 'late' }

export function register(on) {
  const notices = []
  let start
  on('classic.SessionStart', ($, e, next) => {
    start = e
    return next(e)
  })
  on('state.set', ($, e, next) => {
    if (next.origin.plugin !== 'engine') return next(e)
    return e.key === 'denied' ? { deny: 'no' } : next({ ...e, value: `${e.value} checked` })
  })
  on('session.append', ($, e, next) => {
    if (e.message.name === 'state:kept') notices.push({ door: e.door, ...e.message.data })
    return next(e)
  })
  on('session.start', async ($, e, next) => {
    const read = [await $.state.get(KEPT), await $.state.get(DROPPED), await $.state.get(DENIED), await $.state.get(LATE)]
    const { context, cost } = await $.session.usage()
    const values = read.map(({ value }) => value ?? null)
    const turns = await $.session.turns()
    await $.fs.write('start.json', JSON.stringify({ start, values, turns, context, hasCost: cost.usd > 0 }))
    return next(e)
  })
  on('turn.start', async ($, e, next) => {
    await $.state.set(KEPT, 'early', { lasts: 'transcript' })
    await $.state.set(KEPT, e.text, { lasts: 'transcript' })
    await $.state.set(DROPPED, 1, { lasts: 'transcript' })
    await $.state.set(DENIED, 1, { lasts: 'transcript' })
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('notices.json', JSON.stringify(notices))
    await $.state.set(DROPPED, 2)
    await $.state.set(LATE, 'late', { lasts: 'transcript' })
    return next(e)
  })
}
