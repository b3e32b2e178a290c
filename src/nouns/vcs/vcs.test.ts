import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../../test/support/cli.ts'
import { commandMod, openSession } from '../../../test/support/session.ts'
import { withoutCredentials } from './detect.ts'

function repository() {
  const cwd = fs.realpathSync(folder())
  const options = { cwd, env: { PATH: process.env.PATH } }
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.invalid', ...words], options)
  const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text)
  git('init', '-q', '-b', 'main')
  for (const name of ['a', 'secret']) write(name, 'one\n')
  git('add', '.')
  git('commit', '-qm', 'first')
  return { cwd, git, write }
}

async function run(body, { others = [], ...options }) {
  const { ask, advance } = await openSession(
    [...others, commandMod('a', `const cwd = await $.session.cwd(); ${body}`)],
    {
      isReal: true,
      ...options,
    },
  )
  const answer = ask('/a')
  if (options.isReal === false) await advance(1)
  return answer
}

const DIFF = `(await $.vcs.diff({ path: '.', vcs: 'git', base: 'head' }))`
const WORKTREE = `const { path } = await $.vcs.isolate({ name: 'try', from: cwd, for: 'agent', base: 'head' })
  const release = (isDiscard, at = path) => $.vcs.release({ path: at, name: 'try', vcs: 'git', isDiscard, reason: '' })`

test('a worktree that holds work goes only when it is discarded, and no other folder ever does', async () => {
  const { cwd, git } = repository()
  git('pack-refs', '--all')
  const { value } = await run(
    `${WORKTREE}
    await $.fs.write(path + '/new', 'work')
    const [copy, list] = [await $.vcs.detect({ path }), await $.vcs.list({ path })]
    return { copy, list, releases: [await release(false), await release(true, cwd), await release(true)] }`,
    { cwd, surface: 'terminal' },
  )
  expect(value.copy).toMatchObject({
    mainRoot: cwd,
    branch: 'worktree-try',
    revision: `${git('rev-parse', 'HEAD')}`.trim(),
  })
  expect(value.list.map(({ branch }) => branch)).toEqual(['main', 'worktree-try'])
  expect(value.releases.map(Object.keys)).toEqual([['kept'], ['kept'], ['isReleased']])
  expect(`${git('branch')}`).toBe('* main\n')
})

test("the repository's own filters do not run", async () => {
  const { cwd, git, write } = repository()
  for (const kind of ['clean', 'smudge']) git('config', `filter.own.${kind}`, `touch ${cwd}/ran; cat`)
  git('config', 'filter.own.required', 'true')
  write('.git/info/attributes', '* filter=own')
  write('a', 'two\n')
  const { value } = await run(
    `await $.vcs.status({ path: cwd }); const { files } = ${DIFF}; ${WORKTREE}; return [!!path, files.length]`,
    {
      cwd,
    },
  )
  expect(value).toEqual([true, 1])
  expect(fs.existsSync(path.join(cwd, 'ran'))).toBe(false)
})

test("another mod's guards, and --deny, hold", async () => {
  const { cwd, write } = repository()
  for (const name of ['a', 'secret']) write(name, 'two\n')
  const guarded = hooks => ({ cwd, others: [commandMod('guard', '', { hooks })] })
  const hiding = `on('fs.list', async ($, e, next) => ({ value: (await next(e)).value.filter(f => f.name !== 'secret') }))`
  expect((await run(`return ${DIFF}.files.map(file => file.path)`, guarded(hiding))).value).toEqual(['a'])
  const refusing = `on('process.run', () => ({ deny: 'no programs' }))`
  expect((await run(`return ${DIFF}.unknown`, guarded(refusing))).value).toContain('no programs')
  expect((await run(`return ${DIFF}`, { cwd, denied: ['process'] })).error).toContain('--deny process')
})

test('$.session.repo reads what a hook detects', async () => {
  const hooks = `on('vcs.detect', ($, e) => ({ vcs: 'acme', root: e.path, mainRoot: '/main', remote: 'ssl:acme:1666' }))`
  const { value } = await run('return $.session.repo()', { isReal: false, others: [commandMod('acme', '', { hooks })] })
  expect(value).toMatchObject({ root: '/main', remote: 'ssl:acme:1666' })
})

test.each([
  ['https://token@host/a.git?key=1', 'https://host/a.git'],
  ['ssh://git:word@host/a', 'ssh://host/a'],
  ['ssh://git@host/a', 'ssh://git@host/a'],
  ['git@host:a/b.git', 'git@host:a/b.git'],
])('the remote %s is shown as %s', (remote, shown) => expect(withoutCredentials(remote)).toBe(shown))

test('a virtual session reads the repository, and leaves it as it was', async () => {
  const { cwd, git } = repository()
  const { value } = await run(
    `${WORKTREE}; return [(await $.vcs.detect({ path: 'a' })).branch, await $.fs.exists(path), await release(false)]`,
    { cwd, isReal: false },
  )
  expect(value).toEqual(['main', true, { isReleased: true }])
  expect([`${git('branch')}`, fs.readdirSync(cwd)]).toEqual(['* main\n', ['.git', 'a', 'secret']])
})
