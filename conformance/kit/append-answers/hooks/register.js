export function register(on) {
  on('session.append', async ($, e, next) => {
    const other = { ...e.message, content: [{ type: 'text', text: 'other' }] }
    const { text } = e.message.content[0]
    if (text === 'deny') return { deny: 'no' }
    if (text === 'no next') return { message: other, uuid: e.uuid }
    if (text === 'rewrite') return next({ ...e, message: other })
    const stored = await next(e)
    if (text === 'other id') return { ...stored, uuid: 'mine' }
    if (text === 'other row') return { ...stored, message: other }
    return { uuid: stored.uuid, message: stored.message }
  })
}
