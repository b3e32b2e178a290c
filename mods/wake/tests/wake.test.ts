// @ts-nocheck: stubs send only the fields that the mod reads
import { expect, mock, test } from 'claude-code/testing'

const LOG = '/project/build.log'
const PROMPT = 'build.log has changed. Check the outcome and carry on from there.'

/** Stands in for the engine, and starts the session. `files` holds each file's time, `processes` each one's state. */
async function session($, on) {
  const clock = mock.clock(on)
  const world = { files: { [LOG]: 1 }, processes: { 42: 'S' }, draft: '', hasPs: true }
  const seen = { toasts: [], fills: [], sent: [], logs: [], status: undefined }

  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('session.end', (_, e) => ({ sessionId: e.sessionId }))
  on('session.cwd', () => ({ value: '/project' }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('fs.exists', (_, e) => ({ value: e.path in world.files }))
  on('fs.read', (_, e) => ({ value: world.files[e.path] }))
  on('fs.stat', (_, e) => {
    if (world.isFailing || !(e.path in world.files)) return { deny: world.isFailing ? 'EIO' : 'ENOENT' }
    return { value: { kind: 'file', size: 1, mtimeMs: world.files[e.path], isLink: false } }
  })
  on('process.run', (_, e) => {
    const state = world.processes[e.argv.at(-1)]
    return world.hasPs ? { value: { exitCode: state ? 0 : 1, stdout: state ?? '', stderr: '' } } : { deny: 'ENOENT' }
  })
  on('ui.toast', (_, e) => ({ value: void seen.toasts.push(e.text) }))
  on('ui.log', (_, e) => ({ value: void seen.logs.push(e.text) }))
  on('ui.status', (_, e) => {
    seen.status = e.text
    return { value: undefined }
  })
  on('prompt.read', () => ({ value: { text: world.draft, cursor: 0 } }))
  on('prompt.fill', (_, e) => {
    seen.fills.push(e.text)
    return { isFilled: e.mode === 'append' && !world.hasDialog }
  })
  on('prompt.submit', (_, e) => {
    seen.sent.push(e.text)
    return world.isDropping ? { drop: 'no' } : { text: e.text }
  })

  await $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true })
  const wake = async (args, origin = { kind: 'composer' }) =>
    (await $.command.run({ command: 'wake', args, origin })).text
  const touch = (path = LOG) => {
    world.files[path] = clock.now() + 2
    return clock.advance(4000)
  }
  return { clock, world, seen, wake, touch }
}

test('a changed file is told once, and drafts without sending', async ($, on) => {
  const { clock, seen, wake, touch } = await session($, on)
  expect(await wake('build.log')).toBe('Watching build.log. When it changes, a prompt is drafted for you.')
  await clock.advance(10_000)
  expect(seen).toMatchObject({ toasts: [], status: 'watching build.log' })
  await touch()
  await touch()
  expect(seen).toEqual({ toasts: ['build.log has changed.'], fills: [PROMPT], sent: [], logs: [], status: undefined })
})

test('--auto sends one prompt, even when it was asked twice', async ($, on) => {
  const { seen, wake, touch } = await session($, on)
  await wake('--auto ./build.log')
  await wake('build.log --auto')
  await touch()
  await touch()
  expect(seen).toMatchObject({ sent: [PROMPT], fills: [] })
})

test('a prompt that is dropped is drafted, not sent again', async ($, on) => {
  const { world, seen, wake, touch } = await session($, on)
  world.isDropping = true
  await wake('build.log --auto')
  await touch()
  expect(seen).toMatchObject({ sent: [PROMPT], fills: [PROMPT] })
})

test('another mod cannot ask for --auto', async ($, on) => {
  const { seen, wake, touch } = await session($, on)
  await wake('build.log --auto', { kind: 'plugin', name: 'other' })
  await touch()
  expect(seen).toMatchObject({ sent: [], fills: [PROMPT] })
})

test('--auto does not carry into the next conversation', async ($, on) => {
  const { seen, wake, touch } = await session($, on)
  await wake('build.log --auto')
  await $.session.end({ reason: 'clear', sessionId: 'one' })
  await touch()
  expect(seen).toMatchObject({ sent: [], fills: [PROMPT] })
})

test('the draft goes below what is typed, or to the transcript under a dialog', async ($, on) => {
  const { world, seen, wake, touch } = await session($, on)
  Object.assign(world, { draft: 'half a thought', hasDialog: true })
  await wake('build.log')
  await touch()
  expect(seen).toMatchObject({ fills: [`\n${PROMPT}`], logs: [PROMPT] })
})

test('a file may appear or go, and have spaces in its name', async ($, on) => {
  const { world, seen, wake, touch } = await session($, on)
  expect(await wake('"saída final.txt"')).toContain('When it appears')
  await wake(LOG)
  delete world.files[LOG]
  await touch('/project/saída final.txt')
  expect(seen.toasts).toEqual(['saída final.txt was created.', `${LOG} was removed.`])
})

test('a look that fails wakes nobody', async ($, on) => {
  const { clock, world, seen, wake } = await session($, on)
  await wake('build.log')
  world.isFailing = true
  await clock.advance(10_000)
  expect(seen).toMatchObject({ toasts: [], status: 'watching build.log' })
})

for (const [how, state] of [
  ['is gone', undefined],
  ['is a zombie', 'Z+'],
]) {
  test(`a process that ${how} has ended`, async ($, on) => {
    const { clock, world, seen, wake } = await session($, on)
    expect(await wake('7')).toBe('No process 7 is running.')
    await wake('42')
    await clock.advance(10_000)
    expect(seen.toasts).toEqual([])
    world.processes[42] = state
    await clock.advance(10_000)
    expect(seen.toasts).toEqual(['Process 42 has ended.'])
  })
}

test('without ps it reads /proc, or says that it cannot watch', async ($, on) => {
  const { clock, world, seen, wake } = await session($, on)
  world.hasPs = false
  expect(await wake('42')).toBe('Cannot watch 42: ps did not answer')
  world.files = { '/proc/self': 1, '/proc/42': 1, '/proc/42/status': 'State:\tS (sleeping)' }
  expect(await wake('42')).toContain('When it ends')
  delete world.files['/proc/42']
  await clock.advance(2000)
  expect(seen.toasts).toEqual(['Process 42 has ended.'])
})

test('watches are listed and cancelled', async ($, on) => {
  const { seen, wake, touch } = await session($, on)
  await wake('build.log --auto')
  await wake('42')
  expect(await wake('')).toMatch(/^Watching build.log \(--auto\)\nWatching process 42\nUsage/)
  expect(await wake('build.log --atuo')).toContain('Unknown flag --atuo')
  expect(await wake('--cancel build.log')).toBe('Stopped watching build.log.')
  await touch()
  expect(seen.toasts).toEqual([])
  expect(await wake('--cancel')).toBe('Stopped watching process 42.')
  expect(await wake('--cancel')).toBe('Not watching anything.')
})

test('the twenty-first watch is refused', async ($, on) => {
  const { wake } = await session($, on)
  for (let n = 0; n < 20; n++) await wake(`${n}.log`)
  expect(await wake('build.log')).toContain('20 watches is the limit')
})
