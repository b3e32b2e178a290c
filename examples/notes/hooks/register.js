import { atom, read, update } from 'claude-code'

const notes = atom({ plugin: 'notes', key: 'list' }, [])

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'note', description: 'Keep a note', argumentHint: '<text>' })
    const saved = await $.store.get('notes')
    if (Array.isArray(saved)) await update($, notes, () => saved)
    return next(e)
  })

  on('command.run', { command: 'note' }, async ($, e) => {
    if (e.args) {
      await update($, notes, list => [...list, e.args])
      await $.store.set('notes', await read($, notes))
    }
    return { text: (await read($, notes)).join('\n') || 'No notes yet' }
  })
}
