export function register(on) {
  const seen = []
  on('classic.PreCompact', ($, e, next) => (seen.push(`pre ${e.permission_mode !== undefined}`), next(e)))
  on('classic.SessionStart', { source: 'compact' }, ($, e, next) => (seen.push(`start ${'model' in e}`), next(e)))
  on('classic.PostCompact', ($, e, next) => (seen.push('post'), next(e)))
  on('session.append', { door: 'compaction' }, ($, e, next) => (seen.length < 5 && seen.push(e.message.type), next(e)))
  on('session.end', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify(seen)), next(e)))
}
