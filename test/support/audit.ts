import { expect, test } from 'vitest'
import { inspect } from '../../src/audit/inspect.ts'
import { mod } from './cli.ts'

/** In `source`, SPEND is a model call; START, COMMAND and TURN open a hook that a closing `})` ends. */
const expand = source =>
  source
    .replaceAll('SPEND', `$.model.complete({ model: 'haiku', prompt: 'hi' })`)
    .replaceAll('START', `on('session.start', async ($, e, next) => {`)
    .replaceAll('COMMAND', `on('command.run', { command: 'go' }, async ($, e, next) => {`)
    .replaceAll('TURN', `on('turn.complete', async ($, e, next) => {`)
    .replaceAll(
      'DRAW',
      `on('ui.render', { component: 'Pane' }, async ($, e) => { const { Box, Button } = $.ui.resolve(e);`,
    )

export function audit(hooks, { top = '', files = {}, manifest = {} } = {}) {
  const all = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, expand(text)]))
  return inspect(
    mod('probe', expand(`${top}\nexport function register(on, options) {\n${hooks}\n}`), { files: all, manifest }),
  ).audit
}

/** A row is hooks, and optionally the top of the file. A `?` after the verdict means unsure. */
export function verdicts(expected, rows) {
  test.each(rows.map(row => [row].flat()))(`${expected}: %s`, (hooks, top) => {
    const { spend, isUnsure } = audit(hooks, { top: typeof top === 'string' ? top : '' })
    expect(spend + (isUnsure ? '?' : '')).toBe(expected)
  })
}
