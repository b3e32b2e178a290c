const linesOf = async ($, file) => (await $.fs.read(file)).trim().split('\n').map(line => JSON.parse(line)).filter(line => ['user', 'assistant'].includes(line.type) && !line.isMeta)

export function register(on) {
  let stop
  on('classic.SubagentStop', ($, e, next) => {
    stop = e
    return next(e)
  })
  on('session.end', async ($, e, next) => {
    const { agent_id, agent_transcript_path, transcript_path } = stop
    const own = await linesOf($, agent_transcript_path)
    await $.fs.write('out.json', JSON.stringify({
      isBeside: agent_transcript_path === transcript_path.replace(/\.jsonl$/, `/subagents/agent-${agent_id}.jsonl`),
      isNamed: own.every(line => line.agentId === agent_id && line.sessionId === e.sessionId),
      own,
      isApart: (await linesOf($, transcript_path)).every(line => !line.isSidechain),
    }))
    return next(e)
  })
}
