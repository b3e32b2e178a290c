export function register(on) {
  const seen = {}
  on('classic.TaskCreated', { task_subject: 'bad' }, () => ({ block: 'NO' }))
  on('classic.TaskCompleted', () => ({ block: 'NOT YET' }))
  on('classic.PostToolUse', ($, e, next) => ((seen[e.tool_name] = e.tool_response), next(e)))
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
