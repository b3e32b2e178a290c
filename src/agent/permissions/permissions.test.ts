import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../../test/support/cli.ts'
import { settingsOf } from '../../plugin/settings.ts'
import { RealFiles } from '../../worlds/real/files.ts'
import { BUILTIN_TOOLS } from '../tools/builtin/index.ts'
import { Permissions } from './permissions.ts'

function open({ settings = {}, ...options }) {
  const root = folder({
    'work (1)/src/a.ts': '',
    'work (1)/.env': '',
    'work (1)/.git/config': '',
    'work (1)-2/b': '',
    'out/c': '',
  })
  const cwd = path.join(root, 'work (1)')
  fs.symlinkSync(path.join(root, 'out'), path.join(cwd, 'link'), 'junction')
  fs.symlinkSync(path.join(root, 'out', 'new'), path.join(cwd, 'dangling'))
  fs.symlinkSync('.env', path.join(cwd, 'to-env'))
  fs.symlinkSync('.git', path.join(cwd, 'to-git'), 'junction')
  const read = settingsOf(settings, {
    files: { user: path.join(root, 'out', 'settings.json'), flag: path.join(cwd, 'my.json') },
  })
  const warnings = []
  const host = { files: new RealFiles(), cwd, settings: () => read, warn: text => warnings.push(text) }
  return { cwd, warnings, permissions: new Permissions({ ...host, home: os.homedir(), track: work => work }, options) }
}

const toolNamed = name => BUILTIN_TOOLS.find(each => each.name === name) ?? { name }
const inProject = permissions => ({ settings: { project: { permissions } } })

async function decide(options, name, input, isByMod) {
  const { cwd, permissions } = open(options)
  const tool = toolNamed(name)
  return (await permissions.verdictOf(tool, tool.parse?.(input, { cwd, home: os.homedir() }) ?? input, isByMod))
    .decision
}

test.each([
  ['Read', { file_path: 'src/a.ts' }, 'allow'],
  ['Read', { file_path: '..hidden' }, 'allow'],
  ['Read', { file_path: '../work (1)-2/b' }, 'ask'],
  ['Read', { file_path: 'link/c' }, 'ask'],
  ['Glob', { pattern: 'src/**' }, 'allow'],
  ['Glob', { pattern: '../out/*' }, 'ask'],
  ['Grep', { pattern: 'x', path: 'link' }, 'ask'],
  ['Bash', { command: 'ls' }, 'ask'],
])('by default %s %j is %s', async (tool, input, decision) => {
  expect(await decide({}, tool, input)).toBe(decision)
})

test.each([
  [{ permissionMode: 'acceptEdits' }, 'new/b', 'allow'],
  [{ permissionMode: 'acceptEdits' }, 'link/new', 'ask'],
  [{ permissionMode: 'acceptEdits' }, 'dangling', 'ask'],
  [{ permissionMode: 'plan', allowedTools: ['Write'] }, 'b', 'deny'],
  [{ permissionMode: 'dontAsk' }, 'b', 'deny'],
  [{ permissionMode: 'bypassPermissions' }, '../b', 'allow'],
  [{ permissionMode: 'bypassPermissions', disallowedTools: ['Edit(**/*.ts)'] }, 'src/a.ts', 'deny'],
  [{ allowedTools: ['Read, Edit(src/**)'] }, 'src/deep/b', 'allow'],
  [{ allowedTools: ['Write(*.md)'] }, 'src/b.md', 'allow'],
  [{ allowedTools: ['Edit(src/**)'] }, 'lib/src/b', 'ask'],
  [{ allowedTools: ['Edit(**)'] }, 'link/c', 'ask'],
  [{ allowedTools: ['Edit'] }, 'b', 'ask'],
  [{ allowedTools: ['Write'] }, 'dangling', 'ask'],
  [{ allowedTools: ['Write', 'Edit(.git/**)'] }, '.git/config', 'ask'],
  [{ permissionMode: 'bypassPermissions' }, '.git/config', 'allow'],
  [{ permissionMode: 'acceptEdits' }, '.claude/worktrees/a/b', 'allow'],
  [{ permissionMode: 'acceptEdits' }, '.gitignore', 'allow'],
  ...['.git', 'a/.GIT/b', 'to-git/config', '.claude/worktrees/a/.claude/b', '.config/git/b', 'a/.npmrc', 'my.json'].map(
    file => [{ permissionMode: 'acceptEdits' }, file, 'ask'],
  ),
  [{ permissionMode: 'acceptEdits', disallowedTools: ['Read(.env)'] }, 'a/.env', 'deny'],
  [{ permissionMode: 'bypassPermissions', ...inProject({ ask: ['Edit(b)'] }) }, 'b', 'ask'],
  [{ allowedTools: ['Write'], ...inProject({ ask: ['Write'] }) }, 'b', 'ask'],
  [inProject({ allow: ['Write'], defaultMode: 'acceptEdits' }), 'b', 'ask'],
])('with %j, writing %s is %s', async (options, file_path, decision) => {
  expect(await decide(options, 'Write', { file_path, content: '' })).toBe(decision)
})

test.each([
  ['git log', 'allow'],
  ['git log --oneline 2>&1 | head -3', 'allow'],
  ['npm test', 'allow'],
  ['npm test --watch', 'ask'],
  ['git logs', 'ask'],
  ['git log && touch x', 'ask'],
  ['git log\ntouch x', 'ask'],
  ['git log $(touch x)', 'ask'],
  ['git log > x', 'ask'],
  ['git log; echo $(rm x)', 'deny'],
])('under rules for commands, %j is %s', async (command, decision) => {
  const options = { allowedTools: ['Bash(git log *),Bash(head:*)', 'Bash(npm test)'], disallowedTools: ['Bash(rm *)'] }
  expect(await decide(options, 'Bash', { command })).toBe(decision)
})

test.each([
  [['.env'], ['.env', 'a/.ENV', 'src/../.env', 'to-env'], ['.envrc', '../out/.env']],
  [['./.env'], ['.env', 'a/.env'], []],
  [['*.pem', '!public.pem'], ['a.pem', 'a/b.pem'], ['public.pem']],
  [['secrets'], ['secrets', 'a/secrets/b'], ['secrets2']],
  [['./secrets/'], ['secrets/a', 'a/secrets/b'], ['secrets']],
  [['secrets/**'], ['secrets', 'a/secrets/b'], []],
  [['/secrets/**'], ['secrets/a/b'], ['a/secrets/b']],
  [['a/b', '#c', 'd?', '[ef]'], ['a/b', '#c', 'd1', 'e'], ['x/a/b']],
  [['//**/*.key'], ['a.key', '../out/a.key'], ['a']],
  [['../out/**'], ['../out/c', 'link/c'], ['out/c']],
  [['link/**'], ['link/c', '../out/c'], ['../work (1)-2/b']],
  [['**'], ['a', 'a/b'], ['../out/c']],
])('denying %j covers %j and not %j', async (patterns, covered, others) => {
  const options = inProject({ deny: patterns.map(pattern => `Read(${pattern})`) })
  const denied = []
  for (const file_path of [...covered, ...others]) {
    if ((await decide(options, 'Read', { file_path })) === 'deny') denied.push(file_path)
  }
  expect(denied).toEqual(covered)
})

test("one slash starts at the folder of the user's settings, whose rules a project cannot take back", async () => {
  const user = { permissions: { deny: ['Read(/c)', 'Read(.env)'] } }
  const options = { settings: { user, project: { permissions: { deny: ['Read(!.env)'] } } } }
  const decisions = ['../out/c', 'c', '.env'].map(file_path => decide(options, 'Read', { file_path }))
  expect(await Promise.all(decisions)).toEqual(['deny', 'allow', 'deny'])
})

test.each([
  ...[
    'cat .env',
    'head -n1 "to-env"',
    'grep "a|b" .env',
    'wc < .env',
    'cp .env b',
    'cd src && cat a.ts',
    'echo $(cat .env)',
    'echo > locked',
    'sed -i s/a/b/ locked',
    'sed p locked',
    'cp locked b',
    'A=1 timeout 3 /bin/rm x',
    'if true; then "rm" x; fi',
    'sh -c "rm x"',
  ].map(command => [command, 'deny']),
  ...['git push -f', 'echo > .git/config'].map(command => [command, 'ask']),
  ...['grep .env b', 'echo .env', 'cat locked', 'echo "a; rm x"', 'cat .git/config 2>&1'].map(command => [
    command,
    'allow',
  ]),
])('with Bash allowed, rules make %j %s', async (command, decision) => {
  const rules = { deny: ['Read(.env)', 'Read(src/a.ts)', 'Edit(locked)', 'Bash(rm *)'], ask: ['Bash(git push:*)'] }
  expect(await decide({ allowedTools: ['Bash'], ...inProject(rules) }, 'Bash', { command })).toBe(decision)
})

test('a search leaves out what Read may not read, but for what the person was just asked about', async () => {
  const { cwd, permissions } = open(inProject({ deny: ['Read(.env)', 'Read(../out/c)'], ask: ['Read(src)'] }))
  const shown = async (root, files) => {
    const mayShow = await permissions.searchFilter(toolNamed('Grep'), path.join(cwd, root))
    return files.filter(file => mayShow(path.join(cwd, file)))
  }
  expect(await shown('.', ['.env', 'src/a.ts', 'b'])).toEqual(['b'])
  expect(await shown('src', ['src/.env', 'src/a.ts'])).toEqual(['src/a.ts'])
  expect(await shown('link', ['link/c', 'link/d'])).toEqual(['link/d'])
})

test("a deny rule does not bind a mod's own call", async () => {
  expect(await decide(inProject({ deny: ['Read'] }), 'Read', { file_path: '.env' }, true)).toBe('allow')
})

test('an entry in the settings that is no rule is named once, and the rest hold', async () => {
  const { cwd, permissions, warnings } = open(
    inProject({ deny: ['Read(', 5, 'WebFetch(domain:a.test)', 'Read(.env)'] }),
  )
  const read = name => permissions.verdictOf(toolNamed('Read'), { file_path: path.join(cwd, name) })
  expect([await read('.env'), await read('b')]).toMatchObject([
    { decision: 'deny', rule: 'Read(.env)' },
    { decision: 'allow' },
  ])
  expect(warnings).toEqual([
    expect.stringContaining('"Read(" is not a rule'),
    expect.stringContaining('5 is not a rule'),
  ])
})

test("a rule may name all of a mod's tools", async () => {
  const decisions = ['mcp__a__x', 'mcp__ab__x'].map(name => decide({ allowedTools: ['mcp__a'] }, name, {}))
  expect(await Promise.all(decisions)).toEqual(['allow', 'ask'])
})

test('a rule with a bracket missing is refused', async () => {
  await expect(decide({ allowedTools: ['Bash(git'] }, 'Bash', {})).rejects.toThrow(
    '--allowedTools: "Bash(git" is not a rule',
  )
})
