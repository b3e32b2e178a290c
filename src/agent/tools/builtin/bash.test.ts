import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../../test/support/agent.ts'
import { folder } from '../../../../test/support/cli.ts'
import { commandMod, openSession } from '../../../../test/support/session.ts'
import { VirtualProcesses } from '../../../worlds/virtual/processes.ts'
import { gitOperationOf } from './git-operation.ts'
import { readLine } from './shell-line.ts'

const bash = (command, more) => ({ tool: 'Bash', input: { command, ...more } })
const allowed = { allowedTools: ['Bash'] }
const scripted = reply => world => Object.assign(world, { processes: new VirtualProcesses(world.clock, () => reply) })

test('a real shell joins its streams, fails with its code, and keeps both ends of a flood', async () => {
  const caller = commandMod('b', `return $.tool.call({ tool: 'Bash', ...JSON.parse(e.args) })`)
  const { ask } = await openSession([caller], { isReal: true })
  const run = async input => (await ask(`/b ${JSON.stringify(input)}`)).value
  expect((await run({ command: 'echo a; echo b >&2; echo "c$#" # note' })).result).toMatchObject({
    stdout: 'a\nb\nc0',
    stderr: '',
  })
  expect(await run({ command: 'echo a; exit 3' })).toMatchObject({ isError: true, text: 'Exit code 3\na' })
  expect((await run({ command: 'grep a /dev/null' })).result.exitMeaning).toBe('no_match')
  expect((await run({ command: 'seq 100000' })).text).toMatch(/^1\n.{14998}\n\[\d+ characters left out\].{15000}$/s)
  expect((await run({ command: 'sleep 600 & echo left' })).text).toBe('left')
  expect((await run({ command: 'printf "a\\0"; false' })).text).toBe('Exit code 1\na\0')
  expect((await run({ command: 'sleep 60', timeout: 20 })).text).toBe('Stopped after 20 ms')
})

test('a cd lasts inside the working folder, rules follow it, and /clear undoes it', async () => {
  const { say, seen, session, cwd, resultIn } = await openAgent(
    [hooking(`on('classic.CwdChanged', ($, e, next) => (log(e.new_cwd), next(e)))`)],
    {
      cwd: folder({ 'sub/key': 'K' }),
      agent: { ...allowed, disallowedTools: ['Read(sub/key)'] },
      replies: [bash('cd sub'), bash('cat key'), bash('cd /'), bash('cd sub')],
    },
  )
  await say('go')
  expect(seen()).toEqual([`${cwd}/sub`, cwd, `${cwd}/sub`])
  expect(resultIn(2).content).toContain('Read(sub/key)')
  await session.clear()
  expect(session.folder.path).toBe(cwd)
})

test('a command that outlasts its timeout goes on, and the model may read its output', async () => {
  const { say, requests, resultIn, session, world } = await openAgent([], {
    agent: allowed,
    prepare: scripted({ ms: 5000, stdout: 'built', exitCode: 2 }),
    replies: [bash('make', { timeout: 1000 })],
  })
  await say('go', 6000)
  const file = resultIn(1).content.split(' ').at(-1)
  expect(JSON.stringify(requests.at(-1).messages.at(-1))).toContain('<status>failed</status>')
  expect(Buffer.from(await world.files.read(file, 0, 99)).toString()).toBe('built')
  expect(await session.agent.main.tools.check({ tool: 'Read', input: { file_path: file } })).toEqual({
    decision: 'allow',
  })
})

test('headless, a background command that never ends is stopped', async () => {
  const { say, requests, session } = await openAgent([], {
    agent: allowed,
    prepare: scripted({ ms: Infinity }),
    replies: [bash('serve', { run_in_background: true })],
  })
  await say('go', 700_000)
  expect(session.agent.background.list()).toEqual([])
  expect(JSON.stringify(requests.at(-1).messages.at(-1))).toContain('<status>killed</status>')
})

test('a read-only command still needs permission', async () => {
  expect((await (await openAgent([], { replies: [bash('ls')] })).say('go')).denials).toHaveLength(1)
})

test.each([
  ['cat a | wc -l 2>&1', true],
  ['git -C a status && sed -n 1p a 2>/dev/null', true],
  ['echo a > b', false],
  ['ls $(pwd)', false],
  ['find . -delete', false],
  ['git branch new', false],
  ['sort -o a b', false],
])('%s only reads: %s', (line, isReadOnly) => expect(readLine(line).isReadOnly).toBe(isReadOnly))

test.each([
  ['git -C . commit --amend', '[main 1234abc] x', { commit: { sha: '1234abc', kind: 'amended', branch: 'main' } }],
  ['git push -f', ' + 12ab...34cd a -> b (forced update)', { push: { branch: 'b' } }],
  ['git merge --no-ff f', "Merge made by the 'ort' strategy.", { branch: { ref: 'f', action: 'merged' } }],
  [
    'gh pr create',
    'https://a.test/o/r/pull/7',
    { pr: { number: 7, url: 'https://a.test/o/r/pull/7', action: 'created' } },
  ],
  ['git push', 'Everything up-to-date', undefined],
  ['echo git commit', '[main 1234abc] x', undefined],
])('gitOperation of %s', (line, output, operation) => {
  expect(gitOperationOf(readLine(line).commands, output)).toEqual(operation)
})
