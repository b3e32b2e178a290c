import path from 'node:path'
import { expect, test } from 'vitest'
import { MINUTE } from '../../base/units.ts'
import { virtualWorld } from '../../worlds/virtual/index.ts'
import { PROJECT_ROOT } from './files.ts'
import { installProject } from './index.ts'

function project() {
  const world = virtualWorld({ from: Date.UTC(2026, 0, 5, 9) })
  const programs = installProject(world)
  const reply = line => programs({ argv: ['sh', '-c', line], cwd: PROJECT_ROOT, env: {}, input: '' })
  const write = (file, text) => world.files.write(path.join(PROJECT_ROOT, file), Buffer.from(text))
  return { world, reply, write, sh: line => reply(line).stdout }
}

test('a change shows in the status and the diff, until a commit moves it to the log', () => {
  const { sh, write } = project()
  expect(sh('git status --porcelain -b')).toBe('## main...origin/main\n')
  write('TODO.md', '# To do\n')
  write('new.txt', 'one\n')
  expect(sh('git status -s')).toBe(' M TODO.md\n?? new.txt\n')
  expect(sh('git diff --numstat')).toBe('0\t4\tTODO.md\n')
  expect(sh('git diff --name-only --diff-filter=AD')).toBe('')
  expect(sh('git add new.txt && git diff --cached')).toContain('--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+one\n')
  expect(sh('git commit -am "Tidy up"')).toMatch(
    /^\[main \w{7}\] Tidy up\n 2 files changed, 1 insertion\(\+\), 4 deletions/,
  )
  expect(sh('git status -sb')).toBe('## main...origin/main [ahead 1]\n')
  expect(sh('git log -2 --format=%s%x09%cr')).toBe('Tidy up\t0 seconds ago\nfeat: add the checkout\t24 hours ago\n')
  expect(sh('git rev-list --left-right --count @{u}...HEAD')).toBe('0\t1\n')
  expect(sh('cat .git/refs/heads/main')).toBe(sh('git rev-parse HEAD'))
  expect(sh('git push; git status --porcelain=v2 --branch | tail -1')).toBe('# branch.ab +0 -0\n')
})

test("a pull request's checks run after a push, and fail with the tests", () => {
  const { world, sh, reply, write } = project()
  expect(reply('gh pr view').exitCode).toBe(1)
  write('src/tax.ts', '// FIXME\n')
  expect(reply('npm test').exitCode).toBe(1)
  sh('git checkout -b tax && git add . && git commit -m Tax && git push && gh pr create')
  expect(sh('gh pr view --json number,title')).toBe('{"number":42,"title":"Tax"}\n')
  expect(reply('gh pr checks').exitCode).toBe(8)
  world.clock.jump(10 * MINUTE)
  expect(sh('gh run list --json conclusion --jq ".[0].conclusion"')).toBe('failure\n')
  expect(sh('gh pr merge; git checkout main; git pull >/dev/null; git log -1 --format=%s')).toBe('Tax\n')
})

test.each(['git bisect start', 'constructor', 'echo $HOME', 'git status | awk 1'])('%s is left unanswered', line => {
  expect(project().reply(line)).toBeUndefined()
})

test('git fails outside the project, and cat on a missing file', () => {
  const { reply } = project()
  expect([reply('git -C /tmp status').exitCode, reply('cat nothing').exitCode]).toEqual([128, 1])
})
