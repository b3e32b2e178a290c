import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../../test/support/cli.ts'
import { ignoringCase, programFor } from './windows.ts'

test('a variable is found, changed and removed under any spelling', () => {
  const env = ignoringCase({ Path: 'a', Temp: 't', TEMP: 'u' })
  expect([env.PATH, Object.hasOwn(env, 'PATH'), env.Other]).toEqual(['a', true, undefined])
  env.PATH = 'b'
  expect({ ...env }).toEqual({ Path: 'b', Temp: 'u' })
  delete env.path
  expect({ ...env }).toEqual({ Temp: 'u' })
})

test('npm is npm.cmd from the path, never from the working folder', () => {
  const [tools, cwd] = [folder({ npm: '', 'npm.cmd': '' }), folder({ 'npm.cmd': '', 'git.cmd': '' })]
  const env = ignoringCase({ Path: `.;"${tools}"`, PATHEXT: '.EXE;.CMD' })
  expect(programFor(['npm', 'run', 'a & b', '%PATH%'], cwd, env)).toBe(path.join(tools, 'npm.cmd'))
  expect(programFor(['./git'], cwd, env)).toBe(path.join(cwd, 'git.cmd'))
  expect(() => programFor(['git'], cwd, env)).toThrow('ENOENT')
})

test('a batch file is refused an argument that it would run', () => {
  const tools = folder({ 'npm.cmd': '', 'node.exe': '' })
  const start = (...argv) => programFor(argv, tools, { PATH: tools })
  expect(() => start('npm', '"&calc')).toThrow('batch file')
  expect(() => start('npm', 'a\nb')).toThrow('batch file')
  expect(start('node', '"&calc')).toBe(path.join(tools, 'node.exe'))
})
