export function register(on) {
  const seen = []
  const updatedPermissions = [
    { type: 'setMode', mode: 'acceptEdits', destination: 'session' },
    { type: 'addRules', rules: [{ toolName: 'Bash', ruleContent: 'npm *' }], behavior: 'deny', destination: 'localSettings' },
  ]
  on('classic.PermissionRequest', ($, e) => {
    seen.push([e.permission_mode, e.permission_suggestions[0]])
    const isWrite = e.tool_name === 'Write'
    return { decision: isWrite ? { behavior: 'allow', updatedPermissions } : { behavior: 'deny', interrupt: true } }
  })
  on('classic.Interrupt', ($, e, next) => (seen.push(e.reason), next(e)))
  on('session.end', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify(seen))
    return next(e)
  })
}
