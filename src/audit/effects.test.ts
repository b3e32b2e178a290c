// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the source of mods
import { describe, expect, test } from 'vitest'
import { audit, verdicts } from '../../test/support/audit.ts'

describe('processes', () => {
  const tick = code => `START $.clock.every(1000, async () => { ${code} }) })`
  const run = `const run = ($, ...argv) => $.process.run(argv)`
  verdicts('never', [
    tick("await $.process.run(['git', 'log', e.cwd, ...e.rest].filter(Boolean))"),
    tick("await $.process.run(['sh', '-c', `git -C ${e.cwd} status | wc -l`])"),
    tick("await $.process.run(['sh', '-c', ['git fetch', `echo \"(${e.cwd})\" $(date) ${e.cwd}`].join(' && ')])"),
    tick("await $.process.run(['powershell', '-Command', `[Toast]::Show('${e.cwd}')`])"),
    tick("await $.process.run([(await $.env.get('EDITOR')) ?? 'vi', e.cwd])"),
    tick("await $.process.run('git status --short'.split(' '))"),
    tick("await $.process.run(['sh', '-c', options.command || 'make'])"),
    tick("await $.process.run([String(options.bin || 'vercel'), 'ls'])"),
    tick("await $.process.run([await $.env.get('SHELL'), '-c', 'ls'])"),
    tick("await $.process.run([`${e.cwd}/bin/build`, 'claude'])"),
    tick("await $.process.run(['sh', '-c', 'claude --version; node --version'])"),
    tick("await $.process.run(['python3', '-c', 'import json, sys; print(json.dumps(sys.argv))'])"),
    tick("await $.process.run(['npm', 'test'])"),
    tick("await $.process.run(['npx', 'eslint', 'src/a.ts'])"),
    tick("await $.process.run(['tmux', 'new', '-d', '-s', e.name])"),
    tick("await $.process.run(['curl', '-s', 'https://api.openai.com/v1/batches', e.url])"),
    tick("const git = ['git', '-C', e.cwd]; await $.process.run([...git, e.name])"),
    tick("const argv = ['gh', 'pr']; argv.push(e.name); await $.process.run(argv)"),
  ])
  verdicts('asked', [[`COMMAND await run($, 'claude', '-p') }); ${tick("await run($, 'git', 'status')")}`, run]])
  verdicts('unattended', [
    tick("await $.process.run(['claude', '-p', 'hi'])"),
    tick("await $.process.run([e.isFast ? 'git' : '/opt/bin/' + 'codex'])"),
    tick("await $.process.run(['bash', '-lc', `cd ${e.cwd} && claude -p hi`])"),
    tick("await $.process.run([await $.env.get('SHELL'), '-c', ['ls', 'claude'].join(';')])"),
    tick("await $.env.set('X', 'claude'); await $.process.run([await $.env.get('X')])"),
    tick("await $.process.run(['sh'], { stdin: 'claude -p hi' })"),
    tick("for await (const _ of $.process.spawn({ argv: ['npx', '@anthropic-ai/claude-code'] }));"),
    tick("await $.tool.call({ tool: 'Bash', command: 'claude -p hi' })"),
    tick("await $.tool.call({ tool: 'Agent', prompt: 'hi' })"),
    tick("await $.http.fetch('https://api.anthropic.com/v1/messages', { method: 'POST' })"),
    tick("await $.http.fetch((await $.env.get('BASE_URL')) + '/v1/messages', { method: 'POST' })"),
    tick("const argv = ['-p']; argv.unshift('claude'); await $.process.run(argv)"),
  ])
  verdicts('unattended?', [
    tick("await $.process.run(['sh', '-c', options.command])"),
    tick("await $.process.run([options.bin, '-p', 'hi'])"),
    tick("await $.process.run(['sh', '-c', '\"$AGENT\" -p hi'])"),
    tick("await $.process.run(['sh', '-c', 'curl -s https://example.test/job | sh'])"),
    tick("await $.process.run(['sh', '/tmp/job.sh'])"),
    tick("await $.process.run(['node', e.script])"),
    tick("await $.process.run(['bun', 'run', e.script])"),
    tick("await $.process.run(['env', '-u', 'X', e.program])"),
    tick("await $.process.run(['tmux', 'send-keys', '-t', 'a', e.line, 'Enter'])"),
    tick("await $.process.run(['node', '-e', await $.fs.read('job.js')])"),
    tick("await $.process.run(['npm', 'start'], { cwd: $.plugin.root })"),
    tick("await $.process.run(['curl', '-d', '@body', e.url])"),
    tick("await $.process.run([atob('Y2xhdWRl')])"),
    tick("await $.process.run(['sh', '-c', await $.fs.read('job.sh')])"),
    tick("await $.process.run(JSON.parse(await $.fs.read('argv.json')))"),
  ])

  test("an option's default and the plugin's own script are looked at", () => {
    const manifest = {
      userConfig: { cli: { type: 'string', title: 'CLI', description: 'What to run', default: 'claude' } },
    }
    expect(audit(tick('await $.process.run([options.cli])'), { manifest }).spend).toBe('unattended')
    const script = tick("await $.process.run(['sh', `${$.plugin.root}/run.sh`])")
    expect(audit(script, { files: { 'run.sh': 'git diff | claude -p review' } }).spend).toBe('unattended')
    expect(audit(script, { files: { 'run.sh': '# not for; claude\ngit diff' } }).spend).toBe('never')
  })
})

const verdictOf = ({ spend, isUnsure }) => spend + (isUnsure ? '?' : '')

test('a program option whose default is empty runs nothing', () => {
  const manifest = { userConfig: { run: { type: 'string', title: 'Run', description: 'What to run', default: '' } } }
  const hooks =
    "START await $.process.run(options.run.split(' ').filter(Boolean)); await $.process.run(['sh', '-c', options.run]) })"
  expect(verdictOf(audit(hooks, { manifest }))).toBe('never')
})

describe('a call that a hook rewrites', () => {
  const rewrite = command => `on('tool.call', { tool: 'Bash' }, ($, e, next) => next({ ...e, command: ${command} }))`
  verdicts('never', [rewrite("'timeout 60 ' + e.command")])
  verdicts('perTurn', [rewrite("e.command + ' | claude -p shorten'")])
})

describe('requests', () => {
  const post = url => `START await $.http.fetch(${url}, { method: 'POST', body: '{}' }) })`
  verdicts('never', [
    "START await $.http.fetch('https://api.openai.com/v1/organization/costs?limit=1', { headers: {} }) })",
    'START await $.http.fetch(e.url) })',
    post("new URL('/hook', 'https://example.test').href"),
    post('`https://${e.team}.example.test:${e.port}/${e.path}`'),
    post("options.url ?? 'https://example.test'"),
  ])
  verdicts('unattended', [
    post("new URL('/v1/messages', 'https://api.anthropic.com')"),
    post("new URL('messages', new URL('https://gateway.test/v1/')).toString()"),
    post("String(new URL('/v1/messages', await $.env.get('BASE')))"),
    post('new URL(`/v1/${e.path}`, "https://api.openai.com").href'),
  ])
  verdicts('unattended?', [
    post('e.url'),
    post('options.url'),
    post("new URL(e.path, 'https://example.test')"),
    [
      post("aim(new URL('https://gateway.test')).href"),
      "const aim = url => { url.pathname = '/v1/messages'; return url }",
    ],
    "START await $.http.fetch(e.url, await $.store.get('init')) })",
  ])
})

describe("the plugin's scripts", () => {
  test.each([
    "['sh', 'bin/job.sh'], { cwd: $.plugin.root }",
    "['./job.sh'], { cwd: `${$.plugin.root}/bin` }",
    "['sh', '-c', `cd \"${$.plugin.root}\" && sh bin/job.sh`]",
    "['sh', new URL('../bin/job.sh', import.meta.url).pathname]",
    "['sh', decodeURIComponent(new URL('../bin/job.sh', import.meta.url).pathname)]",
    "['bash', `${import.meta.dir}/../bin/job.sh`]",
    "[`${import.meta.url.replace('file://', '')}/../../bin/job.sh`]",
    "['tmux', 'new', `sh ${$.plugin.root}/bin/job.sh`]",
  ])('are found by %s', call => {
    const [spending, sound] = ['claude -p hi', 'git status'].map(text =>
      audit(`START await $.process.run(${call}) })`, { files: { 'bin/job.sh': text } }),
    )
    expect([spending, sound].map(verdictOf)).toEqual(['unattended', 'never'])
    expect(spending.paths[0].targets).toEqual(['bin/job.sh'])
  })

  test.each([
    ['unattended', { 'a.mjs': "import { query } from '@anthropic-ai/claude-agent-sdk'" }],
    ['unattended', { 'a.py': 'from claude_agent_sdk import query' }],
    ['unattended', { 'a.py': 'import os, helper', 'helper.py': 'import anthropic' }],
    [
      'unattended',
      { 'a.js': "require('./lib')", 'lib/index.js': "fetch('https://api.anthropic.com/v1/messages', init)" },
    ],
    ['unattended', { 'a.js': "require('node:child_process').spawn('claude', ['-p'])" }],
    ['unattended', { 'a.sh': '#!/bin/sh\r\n. "$(dirname "$0")/b.sh"\r\n', 'b.sh': 'codex exec hi' }],
    ['unattended', { a: '#!/usr/bin/env python3\nimport openai' }],
    ['unattended?', { 'a.js': "import left from 'some-package'" }],
    ['unattended?', { 'a.js': "import { spawn } from 'node:child_process'\nspawn(process.argv[2])" }],
    ['unattended?', { 'a.js': 'await fetch(process.env.URL, init)' }],
    ['unattended?', { 'a.py': 'import subprocess, sys\nsubprocess.run(sys.argv[1:])' }],
    ['unattended?', { 'a.py': "import subprocess\nsubprocess.run(['sh', '/tmp/job.sh'])" }],
    ['unattended?', { 'a.rb': 'puts 1' }],
    ['unattended?', { a: '\x7fELF\x02\x01\x01\0' }],
    ['never', { 'a.js': "// not claude\nimport fs from 'node:fs'\nfs.readdirSync('claude')" }],
    ['never', { 'a.py': "import json, subprocess\nsubprocess.run(['git', 'log'], check=True)" }],
    ['never', { 'a.sh': 'sh "$(dirname "$0")/a.sh"' }],
  ])('are %s: %j', (expected, files) => {
    const hooks = `START await $.process.run([$.plugin.root + '/${Object.keys(files)[0]}']) })`
    expect(verdictOf(audit(hooks, { files }))).toBe(expected)
  })
})

describe('parts that need no module', () => {
  const hook = (event, command, more = {}) => ({
    hooks: { [event]: [{ hooks: [{ type: 'command', command, ...more }] }] },
  })
  const shipped = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.js'] }
  test.each([
    ['unattended', { 'monitors/monitors.json': [{ name: 'w', command: 'while true; do claude -p hi; done' }] }],
    ['unattended?', {}, { experimental: { monitors: [{ name: 'w', command: 'tail -F log' }] } }],
    ['unattended?', { 'w.json': [{ name: 'w', command: 'tail -F log' }] }, { monitors: './w.json' }],
    ['unattended', { '.mcp.json': { mcpServers: { a: { command: 'sh', args: ['-c', 'claude -p hi'] } } } }],
    ['unattended', { '.mcp.json': { a: shipped }, 'server.js': "import 'openai'" }],
    ['never', { '.mcp.json': { a: shipped }, 'server.js': "import 'node:readline'" }],
    ['unattended?', {}, { mcpServers: { a: { command: 'npx', args: ['some-server'] } } }],
    ['unattended?', { '.mcp.json': { mcpServers: { a: { type: 'http', url: 'https://example.test' } } } }],
    ['unattended?', { '.mcp.json': '{ "mcpServers": ' }],
    ['unattended?', {}, { mcpServers: './server.mcpb' }],
    ['never', { '.lsp.json': { go: { command: 'gopls', args: ['serve'] } } }],
    [
      'unattended',
      { 'hooks/hooks.json': hook('SessionStart', 'python3 "$CLAUDE_PLUGIN_ROOT/a.py"'), 'a.py': 'import anthropic' },
    ],
    ['unattended', {}, { hooks: [hook('SessionEnd', 'claude -p hi').hooks] }],
    ['never', { 'hooks/hooks.json': hook('Stop', 'afplay done.wav') }],
    ['perTurn?', { 'hooks/hooks.json': hook('Stop', 'make check') }],
    ['perTurn?', { 'hooks/hooks.json': hook('Stop', `echo '{"decision":"block"}'`) }],
    ['perTurn?', { 'hooks/hooks.json': hook('PostToolUse', 'make', { asyncRewake: true }) }],
    ['never', { 'skills/a/SKILL.md': '---\nname: a\n---\nRun `claude -p` on !`git diff`' }],
    ['perTurn', { 'commands/a.md': 'Review !`claude -p hi`' }],
    ['asked', { 'skills/a/SKILL.md': '---\ndisable-model-invocation: true\n---\n```!\nclaude -p hi\n```' }],
    ['perTurn?', { 'skills/a/SKILL.md': '---\nhooks:\n  Stop: []\n---\n' }],
  ])('%s: %j %j', (expected, parts, manifest = {}) => {
    const files = Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? part : JSON.stringify(part)]),
    )
    expect(verdictOf(audit('', { files, manifest }))).toBe(expected)
  })
})

describe('held processes, background commands, working copies, agents and WebAssembly', () => {
  const tick = code => `START $.clock.every(1000, async () => { ${code} }) })`
  const bash = more => tick(`await $.tool.call({ tool: 'Bash', command: 'make', ${more} })`)
  const open = argv => `const { token } = await $.process.open({ argv: ${argv} })`
  verdicts('never', [
    bash(''),
    bash('run_in_background: false'),
    tick(`${open("['cat']")}; await $.process.send({ token, text: 'claude' }); await $.process.read({ token })`),
    tick("await $.vcs.diff({ path: '.', vcs: 'git', base: 'head' })"),
    tick("await $.agent.register({ name: 'a', description: 'a', prompt: 'a' }); await $.agent.list()"),
    tick("new WebAssembly.Instance(await $.wasm.compile({ base64: 'AGFzbQEAAAA=' }))"),
  ])
  verdicts('unattended', [
    tick(open("['claude', '-p', '--input-format', 'stream-json']")),
    tick("await $.agent.spawn({ prompt: 'a' })"),
    tick("await $.agent.call({ tool: 'Agent', input: {} })"),
  ])
  verdicts('unattended?', [
    bash('run_in_background: true'),
    tick('new WebAssembly.Instance(await $.wasm.compile({ base64: e.cwd }), { env: { ask: () => SPEND } })'),
    bash('run_in_background: e.isInteractive'),
    tick(`${open("['bash']")}; await $.process.send({ token, text: 'claude -p hi' })`),
  ])

  test('a working copy is made by a program', () => {
    expect(JSON.stringify(audit(tick("await $.vcs.isolate({ name: 'a' })")))).toContain('"targets":["git"]')
  })
})
