export function register(on) {
  on('prompt.context', async ($, e, next) => {
    const result = await next(e)
    const kept = result.instructionFiles.filter(file => file.kind !== 'local')
    return { ...result, instructionFiles: [...kept, { path: '/added.md', kind: 'project', content: 'ADDED RULE' }] }
  })
}
