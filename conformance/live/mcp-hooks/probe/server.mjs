// A tiny MCP server over stdio.
import { createInterface } from 'node:readline'

const text = words => ({ content: [{ type: 'text', text: words }] })
const TOOLS = {
  echo: ({ word }) => text(`echo:${word}`),
  env: ({ tool }) => text(`${tool} ${process.env.WORD} ${process.argv[1].startsWith(process.env.CLAUDE_PLUGIN_ROOT)}`),
  throws: () => 0,
  exits: () => process.exit(1),
  fail: () => ({ ...text('out of ink'), isError: true }),
  sum: ({ a, b }) => ({ ...text(String(a + b)), structuredContent: { total: a + b } }),
}
const describe = name => ({
  name,
  description: `The ${name} tool`,
  inputSchema: { type: 'object' },
  ...(name === 'sum' && { outputSchema: { type: 'object', properties: { total: { type: 'number' } } } }),
})
const METHODS = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'tiny', version: '1' } }),
  'tools/list': () => ({ tools: Object.keys(TOOLS).map(describe) }),
  'tools/call': call => TOOLS[call.name](call.arguments),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = METHODS[method] && params?.name !== 'throws' ? { result: METHODS[method](params) } : { error: { code: -32601, message: 'no such method' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
