export function register(on) {
  const added = [{ name: 'Free' }, { name: 'Risky', isDestructive: true }, { name: 'web_search' }, { name: 'mcp__a__b' }]
  on('tool.list', async ($, e, next) => ({
    value: [
      ...(await next(e)).value.filter(tool => tool.name !== 'Read'),
      ...added.map(tool => ({ ...tool, description: 'Added', mcp: false })),
    ],
  }))
  on('tool.run', () => ({ result: { width: 3 } }))
  on('turn.complete', async ($, e, next) => {
    await $.tool.call({ tool: 'Read', file_path: 'a' }).catch(() => $.fs.write('gone', ''))
    return next(e)
  })
}
