import type { Register } from 'claude-code'

let loads = 0

export const register: Register = on => {
  loads += 1
  on('command.run', { command: 'loads' }, () => ({ text: String(loads) }))
  on('command.run', { command: 'mark' }, () => {
    const shared = globalThis as { marks?: number }
    shared.marks = (shared.marks ?? 0) + 1
    return { text: String(shared.marks) }
  })
  on('command.run', { command: 'toasts' }, $ => {
    $.clock.every(1, () => $.ui.toast('tick'))
    return { text: '' }
  })
  on('command.run', { command: 'versions' }, async $ => ({
    text: JSON.stringify([
      await $.store.get('a', { isVersioned: true }),
      await $.store.get('unset', { isVersioned: true }),
      await $.store.delete('a', { ifVersion: 9 }),
      await $.store.delete('a', { ifVersion: 1 }),
    ]),
  }))
  on('command.run', { command: 'list' }, async $ => ({ text: String(await $.store.get('list')) }))
  on('command.run', { command: 'inputs' }, async $ => {
    await $.config.set({ key: 'theme', value: 'dark' }).catch(() => {})
    await $.telemetry.log({ event: 'used' }).catch(() => {})
    await $.vcs.detect({ path: '/repo/sub/..' }).catch(() => {})
    await $.session.compact({}).catch(() => {})
    return { text: '' }
  })
  on('command.run', { command: 'note' }, async ($, e) => ({
    text: await $.session.append({ message: JSON.parse(e.args) }).then(
      ({ message }) => JSON.stringify(message),
      () => 'refused',
    ),
  }))
  on('session.append', { door: 'response' }, (_, e, next) =>
    next({ ...e, message: { ...e.message, content: [{ type: 'text', text: 'scrubbed' }] } }),
  )
}
