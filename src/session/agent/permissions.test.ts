import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../../test/support/cli.ts'
import { RealFiles } from '../../worlds/real/files.ts'
import { Permissions } from './permissions.ts'
import { BUILTIN_TOOLS } from './tools/index.ts'

async function decide(options, name, input) {
  const root = folder({ 'work (1)/src/a.ts': '', 'work (1)-2/b': '', 'out/c': '' })
  const cwd = path.join(root, 'work (1)')
  fs.symlinkSync(path.join(root, 'out'), path.join(cwd, 'link'), 'junction')
  fs.symlinkSync(path.join(root, 'out', 'new'), path.join(cwd, 'dangling'))
  const tool = BUILTIN_TOOLS.find(each => each.name === name) ?? { name }
  return (await new Permissions(new RealFiles(), cwd, options).verdictOf(tool, tool.parse?.(input, cwd) ?? input))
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
  [{ allowedTools: ['Write(*.md)'] }, 'src/b.md', 'ask'],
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

test("a rule may name all of a mod's tools", async () => {
  const decisions = ['mcp__a__x', 'mcp__ab__x'].map(name => decide({ allowedTools: ['mcp__a'] }, name, {}))
  expect(await Promise.all(decisions)).toEqual(['allow', 'ask'])
})

test('a rule with a bracket missing is refused', async () => {
  await expect(decide({ allowedTools: ['Bash(git'] }, 'Bash', {})).rejects.toThrow(
    '--allowedTools: "Bash(git" is not a rule',
  )
})
