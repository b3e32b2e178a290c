export function register(on) {
  const seen = []
  on('classic.PreSkillShellCommand', ($, e, next) => {
    seen.push(e)
    return e.tool_input.command.includes('stopped') ? { block: 'HALT' } : next(e)
  })
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
