// A tiny MCP server over stdio.
import { createInterface } from 'node:readline'

const text = words => ({ content: [{ type: 'text', text: words }] })
const TOOLS = {
  echo: ({ word }) => text(`echo:${word}`),
  ask: () => 0,
  empty: () => ({ content: [] }),
  rich: () => ({ _meta: { a: 1, 'claude/b': 2 }, content: [{ type: 'resource', resource: { uri: 'x://a', text: 'body' } }, { type: 'resource_link', uri: 'x://b', name: 'b' }, { type: 'image', mimeType: 'image/png', data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==' }] }),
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
  const { id, method, params, result } = JSON.parse(line)
  if (id === undefined) continue
  const say = message => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
  if (params?.name === 'ask') {
    const requestedSchema = { type: 'object', properties: { word: { type: 'string' } } }
    say({ id: `ask${id}`, method: 'elicitation/create', params: { ...params.arguments, requestedSchema } })
    continue
  }
  if (!method) {
    say({ id: Number(id.slice(3)), result: text(result?.action ?? line) })
    continue
  }
  const answer = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: 'no such method' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
