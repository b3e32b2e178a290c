import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folder, ROOT } from '../../../test/support/cli.ts'
import { InputError } from '../../base/errors.ts'
import { checkScenario } from './check.ts'
import { parseScenario, readScenario } from './read.ts'

const EXAMPLE = fs.readFileSync(path.join(ROOT, 'examples/night/scenario.yaml'), 'utf8')

function check(text) {
  const { scenario, locate } = parseScenario(text, 's.yaml')
  checkScenario(scenario, 3_600_000, ['probe'], locate)
  return scenario
}

test('times become milliseconds, in YAML and in JSON alike', () => {
  const scenario = { for: 5_400_000, events: [{ at: 0, every: 1500, prompt: 'hi' }] }
  expect(check('for: 1h30m\nevents:\n  - { at: 0, every: 1.5s, prompt: hi }')).toEqual(scenario)
  expect(check('{\n\t"for": "90m",\n\t"events": [{ "at": "0", "every": "1500ms", "prompt": "hi" }]\n}')).toEqual(
    scenario,
  )
  expect(check('# nothing yet')).toEqual({})
})

test('a file with a BOM, CRLF and accents reads as the clean one does', () => {
  const clean = 'files:\n  "relatório ç.md": |\n    olá\n    concluído\n'
  const root = folder({ 'a b/cenário.yaml': `\uFEFF${clean.replaceAll('\n', '\r\n')}` })
  expect(readScenario(path.join(root, 'a b/cenário.yaml')).scenario).toEqual({
    files: { 'relatório ç.md': 'olá\nconcluído\n' },
  })
})

test.each([
  ['for: 24', 's.yaml:1:1: for: write a number with a unit'],
  ['for: 2 weeks', 's.yaml:1:1: for: write a number with a unit'],
  ['\n', 's.yaml: the file is empty'],
  ['for: 1h\rtz: 5', 's.yaml:2:1: tz: expected text'],
  ['for: 400d', 's.yaml:1:1: for: the longest time is 366d'],
  ['\r\n\r\ntz: Mars/Olympus', 's.yaml:3:1: tz: write the name of a time zone'],
  ['from: 2026-02-30', 's.yaml:1:1: from: there is no such date'],
  ['events:\n  - at: 1m\n    promt: hi', 's.yaml:3:5: events.0.promt: there is no such field; use one of at, every,'],
  ['events:\n  - prompt: hi', 's.yaml:2:5: events.0.at: this field is required'],
  ['events:\n  - at: 1m\n    prompt: hi\n    clear: true', 's.yaml:2:5: events.0: an event has exactly one of'],
  ['events:\n  - { at: 1m, command: status }', 's.yaml:2:15: events.0.command: a command starts with a slash'],
  [
    'events:\n  - at: 1m\n    slow: { calls: [proces.run], by: 1s }',
    's.yaml:3:21: events.0.slow.calls.0: write a method',
  ],
  ['events:\n  at: 1m', 's.yaml:1:1: events: expected a list, found an object'],
  ['- at: 1m', 's.yaml:1:1: expected an object, found a list'],
  ['env:\n  - A=1', 's.yaml:1:1: env: expected an object, found a list'],
  ['expect: []', 's.yaml:1:1: expect: expected an object, found a list'],
  ['env:\n  PORT: 80', 's.yaml:2:3: env.PORT: expected text, found 80; put it in quotes'],
  ['for: 1h\nfor: 2h', 's.yaml:2:1: invalid YAML or JSON: Map keys must be unique'],
  ['for: 1h\n---\nfor: 2h', 's.yaml:2:1: a file holds one document'],
  ['events:\n\t- at: 1m', 's.yaml:2:1: invalid YAML or JSON: Tabs are not allowed'],
  ['store: &a { probe: *a }', 's.yaml: '],
  ['events:\n  - { at: 2h, clear: true }', 's.yaml:2:7: events.0.at: the run ends before this, at 1h'],
  ['events:\n  - { at: 1m, reload: prob }', 's.yaml:2:15: events.0.reload: no mod is named prob; use probe'],
  ['events:\n  - { at: 1m, session: 2, clear: true }', 's.yaml:2:15: events.0.session: that session has not opened'],
  [
    'expect:\n  mods:\n    probe:\n      calls: { process.exec: 0 }',
    's.yaml:4:16: expect.mods.probe.calls.process.exec: $ has no',
  ],
  ['#'.repeat(2 ** 20 + 1), 's.yaml: a scenario may be 1 MiB at most'],
])('mistake %# is reported with its place', (text, message) => {
  expect(() => check(text)).toThrow(message)
})

test('whatever is done to a scenario, it is read or refused with an InputError', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom(...':-{}[]&*!|>"\'#,?\n\t', '__proto__: ', '*a', '&a '),
  )
  const edits = fc.array(fc.tuple(fc.nat(EXAMPLE.length), fc.nat(12), piece), { minLength: 1, maxLength: 4 })
  const edited = edits.map(list =>
    list.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), EXAMPLE),
  )
  const field = fc.constantFrom('events', 'replies', 'expect', 'options', 'files', 'for', 'from')
  const shaped = fc.dictionary(field, fc.jsonValue()).map(value => JSON.stringify(value))
  fc.assert(
    fc.property(fc.oneof(edited, shaped), text => {
      try {
        expect(check(text)).toBeTypeOf('object')
      } catch (error) {
        expect(error).toBeInstanceOf(InputError)
        expect(error.position.file).toBe('s.yaml')
      }
    }),
    { seed: 6, numRuns: 400 },
  )
})
