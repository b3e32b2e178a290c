import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { mod, tickover } from './support/cli.ts'

const RULES = /unknown-field|wrong-argument|missing-await|type-error/g

const modOf = files =>
  mod('typed', '', {
    manifest: { description: 'A mod', author: { name: 'tickover' } },
    files: {
      'hooks/hooks.json': JSON.stringify({ modules: [`./${Object.keys(files)[0]}`] }),
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`hooks/${name}`, text])),
    },
  })

const fixture = name =>
  fs.readFileSync(path.join(import.meta.dirname, 'fixtures', 'type-mistakes', `${name}.txt`), 'utf8')

describe('the types in check', { timeout: 120_000 }, () => {
  // Each line that should have a finding names its rule in a comment.
  test.for([['wrong.js', 'show.js'], ['sound.js'], ['any.ts']].map(names => ({ names })))(
    '$names',
    async ({ names }) => {
      const files = Object.fromEntries(names.map(name => [name, fixture(name)]))
      const expected = Object.entries(files).flatMap(([name, text]) =>
        text
          .split('\n')
          .flatMap((line, index) => (line.match(RULES) ?? []).map(rule => `${name}:${index + 1} ${rule}`)),
      )
      const { findings, errors } = JSON.parse((await tickover(['check', '--json', modOf(files)])).stdout)
      const found = findings
        .filter(({ rule }) => rule.match(RULES) || rule === 'load-failed')
        .map(({ file, line, rule }) => `${path.basename(file)}:${line} ${rule}`)
      expect(errors).toEqual([])
      expect(found.sort()).toEqual(expected.sort())
    },
  )

  test("validate warns of TypeScript's diagnostics, for a module in TypeScript alone", async () => {
    const source = "export function register() { 'a'.nope }"
    const warnings = async name => {
      const { stdout } = await tickover(['plugin', 'validate', '--json', modOf({ [name]: source })])
      return JSON.parse(stdout).contents.flatMap(section => section.warnings)
    }
    expect(await warnings('mod.ts')).toMatchObject([
      { path: 'line 1, column 34', message: expect.stringContaining('TS2339') },
    ])
    expect(await warnings('mod.js')).toEqual([])
  })
})
