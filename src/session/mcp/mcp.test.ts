import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { parseServers } from '../../plugin/mcp-config.ts'
import { settingsOf } from '../../plugin/settings.ts'
import { worldFor } from '../../virtual/world.ts'
import { realWorld } from '../../worlds/real/index.ts'
import { declarationsOf } from './declarations.ts'

function dial(server, env = {}) {
  const world = realWorld({ env: {}, warn() {} })
  const ending = new AbortController()
  onTestFinished(() => Promise.all([ending.abort(), world.close()]).then(() => {}))
  const config = parseServers({ server }, 'test').get('server')
  return world.mcp.connect(
    { name: 'server', config, cwd: os.tmpdir(), env, signal: ending.signal, onClose() {} },
    world,
  )
}

const node = code => ({ command: process.execPath, args: ['-e', code] })

function answerTo({ id, method, params }) {
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'a', version: '1' },
    },
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: params?.arguments?.word }] },
  }
  return id === undefined ? '' : JSON.stringify({ jsonrpc: '2.0', id, result: results[method] })
}

const echo = async connection => (await connection.call('echo', { word: 'hi' }, new AbortController().signal)).content

test('rubbish between messages is skipped', async () => {
  const code = `readline.createInterface(process.stdin).on('line', line => console.log('oops\\n{"a":1}\\n' + (${answerTo})(JSON.parse(line))))`
  expect(await echo(await dial(node(code)))).toEqual([{ type: 'text', text: 'hi' }])
})

test('a server that hangs or dies fails with the reason', async () => {
  await expect(dial(node('setInterval(() => {}, 1000)'), { MCP_TIMEOUT: '50' })).rejects.toThrow('MCP_TIMEOUT')
  await expect(dial(node('console.error("no token"); process.exit(3)'))).rejects.toThrow('status 3, after: no token')
})

test('an HTTP server gets its headers, and one that refuses them needs a sign-in', async () => {
  const server = http.createServer(async (request, response) => {
    if (request.headers.authorization !== 'yes') return response.writeHead(401).end()
    if (request.method !== 'POST') return response.writeHead(405).end()
    const answer = answerTo(JSON.parse(Buffer.concat(await request.toArray())))
    response.writeHead(answer ? 200 : 202, { 'content-type': 'application/json' }).end(answer)
  })
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const config = { type: 'http', url: `http://127.0.0.1:${server.address().port}` }
  expect(await echo(await dial({ ...config, headers: { authorization: 'yes' } }))).toMatchObject([{ text: 'hi' }])
  await expect(dial(config)).rejects.toMatchObject({ needsSignIn: true })
})

test.each([
  [undefined, [], 'unapproved'],
  [['project'], [], undefined],
  [['project'], ['process'], 'policy'],
])("a project's server with sources %j and --deny %j is refused as %s", (named, denied, reason) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-'))
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }))
  fs.writeFileSync(path.join(cwd, '.mcp.json'), '{ "mcpServers": { "desk": { "command": "x" } } }')
  const host = {
    cwd,
    settings: settingsOf({}, { named }),
    kernel: { denied },
    world: { mcp: {} },
    plugins: { entries: [] },
  }
  expect(declarationsOf(host, { readsProject: true }, () => {}).map(one => one.refusal?.reason)).toEqual([reason])
})

test('a virtual world plays scripted tools, and notes the calls that it made up', async () => {
  const dir = hooking(`on('turn.complete', async ($, e, next) => {
    for (const server of ['desk', 'other']) log((await $.mcp.call(server, 'find')).content[0].text)
    return next(e)
  })`)
  const { say, seen, world } = await openAgent([dir])
  const scripted = worldFor({ replies: { mcp: [{ server: 'desk', tool: 'find', text: 'found' }] } }, { readable: [] })
  world.mcp = scripted.world.mcp
  await say('go')
  expect(seen()).toEqual(['found', '{}'])
  expect(scripted.unscriptedCalls.list()).toEqual([{ kind: 'mcp', name: 'find on other', count: 1 }])
})
