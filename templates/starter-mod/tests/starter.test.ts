import { expect, test } from 'claude-code/testing'

const READCOUNT = {
  command: 'readcount',
  args: '',
  origin: { kind: 'composer' },
  presentation: { isFullscreen: false, columns: 80 },
} as const

test('registers /readcount when the session starts', async ($, on) => {
  const registered: string[] = []
  // Nothing lies beneath a mod under test: these hooks stand in for the engine.
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('command.register', (_, e) => {
    registered.push(e.name)
    return { value: { command: e.name } }
  })

  await $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true })

  expect(registered).toEqual(['readcount'])
  expect((await $.command.run(READCOUNT)).text).toBe('Successful reads observed: 0')
})

test('counts only the reads that succeed', async ($, on) => {
  on('tool.call', { file_path: '/project/missing.txt' }, () => ({ result: 'No such file', isError: true }))
  on('tool.call', { file_path: '/project/secret.txt' }, () => ({ deny: 'Not allowed' }))
  on('tool.call', () => ({ result: 'contents' }))

  for (const name of ['a.txt', 'missing.txt', 'secret.txt', 'b.txt']) {
    await $.tool.call({ tool: 'Read', file_path: `/project/${name}` })
  }
  await $.tool.call({ tool: 'Bash', command: 'ls' })

  expect((await $.command.run(READCOUNT)).text).toBe('Successful reads observed: 2')
})
