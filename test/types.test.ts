import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { COMPONENTS, ELEMENTS } from '../src/api/elements.ts'
import { CALL_EVENTS, EVENT_NAMES } from '../src/api/events.ts'
import { METHODS } from '../src/api/methods.ts'
import { folder, mod, ROOT, tickover, writeFiles } from './support/cli.ts'
import { typeErrors } from './support/tsc.ts'

const API = '.claude-plugin/types/claude-code/index.d.ts'
const SHIPPED_MODS = ['examples', 'mods', 'templates']
  .flatMap(top => fs.readdirSync(path.join(ROOT, top), { recursive: true }).map(name => path.join(top, name)))
  .filter(name => path.basename(name) === '.claude-plugin')
  .map(name => path.dirname(name))
const textOf = (dir, name) => fs.readFileSync(path.join(dir, name), 'utf8')

async function errorsIn(dir) {
  expect((await tickover(['types', dir])).status).toBe(0)
  return typeErrors(dir)
}

function copyOf(source) {
  const dir = folder()
  fs.cpSync(path.join(ROOT, source), dir, { recursive: true })
  return dir
}

describe('the declarations', () => {
  test('name everything in the API table and nothing else', async () => {
    // An object literal must have each key of the record and no other, and tsc names those that differ.
    const exactly = (type, names) =>
      `(${JSON.stringify(Object.fromEntries(names.map(name => [name, 0])))}) satisfies Record<${type}, 0>;`
    const source = `
      import type * as Api from 'claude-code'
      type Nouns = Omit<Api.EngineInterface, 'plugin'>
      type Method = { [N in keyof Nouns]: \`\${N}.\${keyof Nouns[N] & string}\` }[keyof Nouns];
      ${exactly('Method', Object.keys(METHODS))}
      ${exactly('Api.EventName', EVENT_NAMES)}
      ${exactly('Api.OpEventName', CALL_EVENTS)}
      ${exactly('Api.ElementName', Object.keys(ELEMENTS))}
      ${exactly('Api.RenderComponent', Object.keys(COMPONENTS))}`
    expect(await errorsIn(mod('table', source))).toBe('')
  })

  test('use no any', async () => {
    const dir = mod('plain', '')
    await tickover(['types', dir])
    const code = textOf(dir, API).replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '')
    expect(code).toContain('interface EngineInterface')
    expect(code.match(/.*\bany\b(?![:(']).*/g)).toBeNull()
  })

  test('narrow by matcher, type JSX, take merged state and nouns, and refuse mistakes', async () => {
    expect(await errorsIn(copyOf('test/fixtures/typed'))).toBe('')
  })

  test("of tickover/testing are found without an entry in the mod's tsconfig.json", async () => {
    const files = { 'tests/a.test.ts': "import { test } from 'tickover/testing'\n// @ts-expect-error\ntest.only(7)" }
    expect(await errorsIn(mod('extras', '', { files }))).toBe('')
  })

  test.each(SHIPPED_MODS)('fit %s and its tests', async source => {
    expect(await errorsIn(copyOf(source))).toBe('')
  })
})

describe('tickover types', () => {
  test('leaves what Claude Code or the author wrote', async () => {
    const files = { [API]: '// Written by Claude Code 2.1.358.\n', 'tsconfig.json': '{}' }
    const dir = mod('kept', '', { files })
    const { stdout } = await tickover(['types', dir])
    expect(stdout).toContain(`kept  ${path.join(dir, API)}`)
    for (const [name, text] of Object.entries(files)) expect(textOf(dir, name)).toBe(text)
  })

  test('replaces what an earlier tickover wrote, in the current folder by default', async () => {
    const dir = mod('stale', '')
    writeFiles(dir, { [API]: '\uFEFF// Written by tickover 0.0.1.\r\n' })
    await tickover(['types'], { cwd: dir })
    expect(textOf(dir, API)).toContain("declare module 'claude-code'")
    expect(textOf(dir, '.claude-plugin/types/.gitignore')).toBe('*\n')
  })

  test.each([
    ['js', 'export const register = on => missing(on)', "Cannot find name 'missing'"],
    [
      'mjs',
      `/** @param {import('claude-code').On} on */\nexport function register(on) { on.nope }`,
      "'nope' does not exist",
    ],
    ['ts', 'export const register = on => on', "implicitly has an 'any' type"],
  ])('has tsc read a mod written as .%s', async (ending, source, message) => {
    const dir = folder({ '.claude-plugin/plugin.json': '{}', [`hooks/deep/mod.${ending}`]: source })
    expect(await errorsIn(dir)).toMatch(new RegExp(`mod\\.${ending}\\(.*${message}`))
  })

  test('types a folder of tests that lies outside any mod', async () => {
    const source = "import { startSession } from 'tickover/testing'\nstartSession({ mod: 7 })"
    expect(await errorsIn(folder({ 'deep/a.test.ts': source }))).toMatch(
      /^exit 2\n[^\n]*a.test.ts\(2,16\).*'string'\.\s*$/,
    )
  })

  test('writes nothing in a folder that is not a mod', async () => {
    const dir = folder()
    const { status, stderr } = await tickover(['types', dir])
    expect([status, fs.readdirSync(dir)]).toEqual([1, []])
    expect(stderr).toContain('.claude-plugin/plugin.json')
  })
})
