// The source of a large mod, built as large ones are: many small features that talk through one event bus.
const bus = key => `type Handler = (payload: any) => unknown

class Bus {
  private handlers = new Map<string, Handler[]>()
  on(topic: string, handler: Handler): void {
    const list = this.handlers.get(${key}) ?? []
    list.push(handler)
    this.handlers.set(${key}, list)
  }
  async emit(topic: string, payload: unknown): Promise<void> {
    for (const handler of this.handlers.get(${key}) ?? []) await handler(payload)
  }
}
const bus = new Bus()
const clip = (text: string, length: number) => (text.length > length ? text.slice(0, length) + '…' : text)
`

const feature = (n, count) => `
const seen${n}: { id: string; size: number }[] = []
function describe${n}(item: { id: string; size: number }): string {
  const parts = [item.id, String(item.size * ${n})]
  return clip(parts.join(': '), 80)
}
function feature${n}($) {
  bus.on('changed-${n}', async payload => {
    seen${n}.push({ id: payload.id, size: payload.size + 1 })
    const lines = seen${n}.filter(item => item.size > 0).map(describe${n})
    await $.store.set('feature-${n}', lines)
    if (lines.length > 3) await bus.emit('full-${n}', { id: payload.id, lines })
  })
  bus.on('full-${n}', async payload => {
    const { stdout } = await $.process.run(['git', 'log', '-${n}'])
    ${n % 10 === 0 ? "await $.model.complete({ model: 'haiku', prompt: stdout })" : '$.ui.log(clip(stdout, 200))'}
    await bus.emit('changed-${(n * 7 + 1) % count}', { id: payload.id, size: stdout.length })
  })
}
`

/** With `isBroadcast`, the bus has one list, so any message may reach any handler. */
export function busMod(lines, isBroadcast = false) {
  const all = Array.from({ length: Math.round(lines / 20) }, (_, n) => n)
  return `${bus(isBroadcast ? "'all'" : 'topic')}${all.map(n => feature(n, all.length)).join('')}
export const register = on => {
  on('session.start', async ($, e, next) => {
    ${all.map(n => `feature${n}($)`).join('\n    ')}
    $.clock.every(60_000, () => bus.emit('changed-0', { id: 'tick', size: 1 }))
    return next(e)
  })
  on('turn.complete', async ($, e, next) => {
    await bus.emit('changed-1', { id: 'turn', size: 2 })
    return next(e)
  })
}
`
}
