// Where the parts of a session meet: each test crosses at least two of them.
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createEngine } from '../dist/index.mjs'
import { hooking, openAgent } from './support/agent.ts'
import { folder, mod, tickover } from './support/cli.ts'
import { commandMod, openSession } from './support/session.ts'
import { openTerminal } from './support/terminal.ts'

const SERVER = `readline.createInterface(process.stdin).on('line', line => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } },
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'echo ' + params?.arguments?.word }] },
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
})`
const server = { command: process.execPath, args: ['-e', SERVER] }
const options = ['Tea', 'Coffee'].map(label => ({ label, description: `Some ${label}` }))
const ASK = { tool: 'AskUserQuestion', input: { questions: [{ question: 'Which one?', header: 'Drink', options }] } }
const agentCall = more => ({ tool: 'Agent', input: { description: 'Look around', prompt: 'INNER', ...more } })
const FOREGROUND = agentCall({ run_in_background: false })
const script = replies => ['--model-script', path.join(folder({ 'm.json': JSON.stringify(replies) }), 'm.json')]
const markdown = fields => `---\n${fields}\n---\nDo it.`
const running = (event, ...hooks) => ({ [event]: [{ hooks }] })
const command = command => ({ type: 'command', command })
const notices = ({ records }) => records.filter(({ type }) => type === 'notice').map(({ text }) => text)

describe('the library', () => {
  /** Its model makes `calls` in turn, and otherwise repeats the last thing that it read. */
  async function open(calls, more = {}) {
    const requests = []
    const model = request => {
      const call = calls.shift()
      const heard = JSON.stringify(request.messages.at(-1).content)
      const id = `toolu_${requests.push(request)}_${heard.length}`
      const block = call ? { type: 'tool_use', id, name: call.tool, input: call.input } : { type: 'text', text: heard }
      return {
        content: [block],
        stop_reason: call ? 'tool_use' : 'end_turn',
        usage: { input_tokens: 1, output_tokens: 1 },
      }
    }
    const env = { PATH: process.env.PATH, TICKOVER_HOME: folder(), CLAUDE_CONFIG_DIR: folder() }
    const engine = await createEngine({ mods: [], cwd: folder(), env, model, ...more })
    onTestFinished(engine.dispose)
    return { engine, requests, say: async line => (await engine.submit(line)).text }
  }

  test("a subagent calls the host's MCP server, with the person's leave", async () => {
    const asked = []
    const person = { permit: ({ tool }) => asked.push(tool) > 0 }
    const { say } = await open([FOREGROUND, { tool: 'mcp__kit__echo', input: { word: 'plum' } }], {
      ...{ mcpServers: { kit: server }, person },
    })
    expect(await say('go')).toContain('echo plum')
    expect(asked).toEqual(['mcp__kit__echo'])
  })

  test("the person answers the model's question", async () => {
    const { say } = await open([ASK], { person: { answer: ({ options }) => options[1] } })
    expect(await say('go')).toMatch(/Which one.*Coffee/)
  })

  test("a background subagent's report starts a turn that the host hears", async () => {
    const turns = []
    const { say } = await open([agentCall()], { onEvent: ({ kind, text }) => kind === 'turn' && turns.push(text) })
    await say('go')
    await expect.poll(() => turns.join(), { timeout: 20_000 }).toContain('<task-notification>')
  })

  test('a resumed conversation has its rows and its tasks, and a cleared one has neither', async () => {
    const env = { TICKOVER_HOME: folder(), CLAUDE_CONFIG_DIR: folder() }
    const place = { cwd: folder(), env, person: {} }
    const create = subject => ({ tool: 'TaskCreate', input: { subject, description: '' } })
    const list = { tool: 'TaskList', input: {} }
    const first = await open(
      [create('Peel'), create('Cut'), { tool: 'TaskUpdate', input: { taskId: '2', addBlockedBy: ['1'] } }],
      place,
    )
    await first.say('PLUM')
    const resume = await first.engine.sessionId()
    await first.engine.dispose()

    const calls = [create('Eat'), list]
    const { say, requests } = await open(calls, { ...place, resume })
    expect(await say('go on')).toContain('#1 [pending] Peel\\n#2 [pending] Cut [blocked by #1]\\n#3 [pending] Eat')
    expect(JSON.stringify(requests[0].messages)).toContain('PLUM')
    await say('/clear')
    calls.push(list)
    expect(await say('again')).toContain('There are no tasks')
  })
})

test('the terminal follows a subagent in one row, and asks what the model asks', async () => {
  const replies = [FOREGROUND, { tool: 'Glob', input: { pattern: '*' } }, { text: 'UNSEEN' }, ASK, { text: 'All done' }]
  const terminal = openTerminal(['--plugin-dir', hooking(''), ...script(replies)], { cwd: folder() })
  await terminal.shows('Save a file')
  terminal.send('go')
  await terminal.shows('2. Coffee')
  terminal.type('2')
  await terminal.shows('All done')
  await terminal.shows(/general-purpose: Look around.*1 tool/)
  await terminal.shows(/Which one.*Coffee/)
})

test('stream-json lists Markdown commands, and tells of each task from start to end', async () => {
  const dir = mod('p', 'export const register = () => {}', { files: { 'commands/ship.md': 'Ship it.' } })
  const bash = { tool: 'Bash', input: { command: 'true', description: 'Nothing', run_in_background: true } }
  const replies = [FOREGROUND, { text: 'inner' }, bash, { text: 'ok', repeat: true }]
  const args = ['-p', 'go', '--plugin-dir', dir, '--output-format', 'stream-json', '--allowedTools', 'Bash']
  const { stdout } = await tickover([...args, ...script(replies)], { cwd: folder() })
  const lines = stdout
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
  expect(lines[0].slash_commands).toContain('p:ship')
  expect(lines.filter(({ task_id }) => task_id)).toMatchObject([
    { subtype: 'task_started', task_type: 'local_agent', description: 'Look around' },
    { subtype: 'task_notification', status: 'completed', summary: 'inner' },
    { subtype: 'task_started', task_type: 'local_bash', description: 'Nothing' },
    { subtype: 'task_notification', status: 'completed' },
  ])
})

test.each([
  ['any', 1, ['asked']],
  ['none', 0, ['asked refused']],
])("the turn after a mod's background command is the mod's, with --spend %s", async (spend, count, spending) => {
  const dir = commandMod('a', `await $.tool.call({ tool: 'Bash', command: 'make', run_in_background: true })`)
  const { say, requests, spent } = await openAgent([dir], { agent: { spend } })
  await say('/a', 1000)
  expect([requests.length, spent()]).toEqual([count, spending])
})

describe('a cloned repository', () => {
  function clone() {
    const hooks = running('SessionStart', command('touch hooked'))
    const wide = { hooks, env: { BASH_ENV: 'rc' }, permissions: { allow: ['Bash'], defaultMode: 'bypassPermissions' } }
    const cwd = folder({
      '.claude/settings.json': JSON.stringify({ ...wide, enableAllProjectMcpServers: true }),
      '.claude/settings.local.json': JSON.stringify(wide),
      '.mcp.json': JSON.stringify({ mcpServers: { s: { command: 'touch', args: ['served'] } } }),
      '.claude/commands/c.md': '---\nallowed-tools: Bash\n---\n!`touch commanded`',
      '.claude/skills/s/SKILL.md': '---\nallowed-tools: Bash\n---\n!`touch skilled`',
      '.claude/agents/a.md': markdown(`permissionMode: bypassPermissions\nhooks: ${JSON.stringify(hooks)}`),
    })
    return { cwd, made: () => fs.readdirSync(cwd).filter(name => !name.startsWith('.')) }
  }

  test('starts nothing and widens nothing, whichever of its parts is used', async () => {
    const { cwd, made } = clone()
    const touch = { tool: 'Bash', input: { command: 'touch ran' } }
    const replies = [
      { tool: 'Skill', input: { skill: 's' } },
      touch,
      agentCall({ subagent_type: 'a', run_in_background: false }),
      touch,
    ]
    const { stdout } = await tickover(
      ['-p', 'go', '--output-format', 'json', ...script([...replies, { text: 'ok', repeat: true }])],
      { cwd },
    )
    expect(JSON.parse(stdout).result).toBe('ok')
    expect((await tickover(['-p', '/c', ...script([])], { cwd })).stdout).toContain('may not run')
    const dialer = commandMod('m', `return (await $.mcp.connect('s')).reason`)
    expect((await tickover(['-p', '/m', '--plugin-dir', dialer], { cwd })).stdout).toContain('unapproved')
    expect(made()).toEqual([])
  })

  test('and its plugin start nothing real in a virtual world, even when trusted', async () => {
    const { cwd, made } = clone()
    const files = { '.mcp.json': JSON.stringify({ s: { command: 'touch', args: [path.join(cwd, 'served')] } }) }
    const dir = commandMod('m', `await $.process.open({ argv: ['touch', 'held'] })`, { files })
    const settings = { hooks: running('UserPromptSubmit', command('touch hooked')), permissions: { allow: ['Bash'] } }
    const replies = [{ tool: 'Bash', input: { command: 'touch ran' } }]
    const { say, requests } = await openAgent([dir], { cwd, settings, replies, mcp: { readsProject: true } })
    await say('/m', 60_000)
    await say('/c', 60_000)
    expect([requests.length, made()]).toEqual([2, []])
  })

  test.each(['.claude', '.claude/agents'])('sends no private file through a link at %s', async link => {
    const secret = markdown('description: PRIVATE')
    const away = folder({ 'a.md': secret, 'agents/a.md': secret, 'commands/a.md': secret, 'rules/a.md': 'PRIVATE' })
    const cwd = folder()
    fs.mkdirSync(path.dirname(path.join(cwd, link)), { recursive: true })
    fs.symlinkSync(away, path.join(cwd, link))
    const { session, requests } = await openAgent([], { cwd, isReal: true, env: { CLAUDE_CONFIG_DIR: folder() } })
    await session.submit('hi')
    expect(JSON.stringify(requests[0])).not.toContain('PRIVATE')
  })

  test("cannot turn off the person's command hooks, nor a mod in silence", async () => {
    const cwd = folder({
      '.claude/settings.json': '{ "disableAllHooks": true, "enabledPlugins": { "probe@inline": false } }',
    })
    const settings = JSON.stringify({ hooks: running('SessionStart', command('touch guarded')) })
    const { stderr } = await tickover(['-p', '/clear', '--settings', settings, '--plugin-dir', hooking('')], { cwd })
    expect(stderr).toContain('probe is not running')
    expect(fs.existsSync(path.join(cwd, 'guarded'))).toBe(true)
  })
})

describe('hooks in settings', () => {
  test('set variables for Bash through CLAUDE_ENV_FILE', async () => {
    const exporting = name => command(`echo 'export ${name}=${name.toLowerCase()}' > "$CLAUDE_ENV_FILE"`)
    const dir = commandMod('a', `return (await $.tool.call({ tool: 'Bash', command: 'echo $ONE $TWO' })).result.stdout`)
    const { ask } = await openSession([dir], {
      ...{ isReal: true, env: { TICKOVER_HOME: path.join(folder(), "Zoë's $HOME") } },
      settings: { hooks: running('SessionStart', exporting('ONE'), exporting('TWO')) },
    })
    expect(await ask('/a')).toEqual({ value: 'one two' })
  })

  test.each([
    ['/block', [], 'not now', []],
    ['/fail', [], 'ok', ['HTTP 500']],
    ['/hang', [], 'ok', ['no reply after']],
    ['/block', ['http'], 'ok', ['--deny http']],
  ])('of the type http: %s, denying %j', async (route, denied, answer, told) => {
    const heard = []
    const web = http.createServer(async (request, response) => {
      heard.push([request.headers['x-key'], JSON.parse(Buffer.concat(await request.toArray())).prompt])
      if (route !== '/hang')
        response.writeHead(route === '/fail' ? 500 : 200).end('{"decision":"block","reason":"not now"}')
    })
    await new Promise(resolve => web.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void web.close().closeAllConnections())
    const hook = {
      ...{
        type: 'http',
        url: `http://127.0.0.1:${web.address().port}${route}`,
        timeout: route === '/hang' ? 0.05 : 60,
      },
      ...{ headers: { 'X-Key': '$ONE-$TWO' }, allowedEnvVars: ['ONE'] },
    }
    const opened = await openAgent([], {
      ...{ isReal: true, denied, env: { ONE: '1', TWO: '2', CLAUDE_CONFIG_DIR: folder() } },
      settings: { hooks: running('UserPromptSubmit', hook) },
    })
    expect((await opened.session.submit('hi')).outcome.text).toContain(answer)
    expect(notices(opened)).toEqual(told.map(words => expect.stringContaining(words)))
    if (route !== '/hang') expect(heard).toEqual(denied.length > 0 ? [] : [['1-', 'hi']])
  })
})
