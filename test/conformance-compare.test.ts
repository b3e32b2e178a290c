import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, ROOT } from './support/cli.ts'

const CLI = path.join(ROOT, 'dist/cli.js')
// A release in which an event has a new name, and validate fails.
const OTHER_RELEASE = `import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
const args = process.argv.slice(2)
const { status } = spawnSync(process.execPath, [${JSON.stringify(CLI)}, ...args], { stdio: 'inherit' })
const types = args[1] + '/.claude-plugin/types/claude-code/index.d.ts'
if (args[0] === 'types') fs.writeFileSync(types, fs.readFileSync(types, 'utf8').replaceAll('ui.tip', 'ui.hint'))
process.exit(args[1] === 'validate' ? 1 : status)`

test('the conformance runner lists the names and the cases in which two engines differ', () => {
  const other = `${process.execPath} ${path.join(folder({ 'other.mjs': OTHER_RELEASE }), 'other.mjs')}`
  const args = [path.join(ROOT, 'conformance/run'), '--against', other, 'validate/ok-no-calls']
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  expect(stdout).toMatch(
    /\+ event ui.hint\n- event ui.tip\n- passes validate\/ok-no-calls;.*\n2 names and 1 of 1 cases/,
  )
  expect(status).toBe(1)
})
