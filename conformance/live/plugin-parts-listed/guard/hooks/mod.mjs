export function register(on) {
  on('plugin.register', async ($, e, next) => {
    const { mcpServers, agents } = e.provides
    await $.fs.write('provides.json', JSON.stringify({ mcpServers, agents }))
    return next({ ...e, provides: { ...e.provides, mcpServers: mcpServers.slice(0, 1), agents: ['probe:kept'] } })
  })
}
