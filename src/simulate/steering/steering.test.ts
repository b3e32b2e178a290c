import { expect, test } from 'vitest'
import { run } from '../../../test/support/simulate.ts'
import { textsMatching } from './patterns.ts'
import { argumentsFor, valueFor } from './values.ts'

test.each([
  /\bgit\s+(push|reset)\b.*(--force|--hard)/,
  /(^|[/\s"'=])\.env(\.[\w-]+)?($|[\s;])/,
  /^AKIA[0-9A-Z]{16}$/,
  /^(?<count>\d+)\s*(m|h)$/,
  /[^\s\w]+\p{L}/u,
])('every text made from %s matches it', pattern => {
  for (const text of textsMatching(pattern.source, pattern.flags)) expect(text).toMatch(pattern)
})

test('each alternative of a pattern has a text, and a huge count is cut', () => {
  expect(textsMatching('^(npm|yarn) publish')).toEqual(['npm publish', 'yarn publish'])
  expect(textsMatching('(a{99999}){99999}')).toEqual(['a'.repeat(300)])
  expect(textsMatching('(')).toEqual([])
})

test.each([
  ['[on|off]', ['on', 'off']],
  ['<start|stop> [minutes]', ['start 1', 'stop 1']],
  ['[add <text> | rm <n> | clear]', ['add check the totals', 'rm 1', 'clear']],
  ['', []],
])('the hint %s gives its arguments', (hint, expected) => expect(argumentsFor(hint)).toEqual(expected))

test('a value fits its schema', () => {
  const properties = { mode: { enum: ['a', 'b'] }, count: { type: 'integer', minimum: 3 }, deep: { type: 'boolean' } }
  const schema = { type: 'object', properties, required: ['mode'] }
  expect([0, 1].map(variant => valueFor(schema, variant))).toEqual([{ mode: 'a' }, { mode: 'b', count: 3, deep: true }])
})

const MOD = `const RULES = [{ pattern: /terraform\\s+destroy/, why: 'infrastructure' }]
const KEYS = new Set(['sing', 'dance'])
const isBanned = line => RULES.some(({ pattern }) => pattern.test(line))
  let page = 'first'
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'show', description: 'Show' })
    const inputSchema = { type: 'object', properties: { mode: { enum: ['get', 'put'] } }, required: ['mode'] }
    await $.tool.register({ name: 'vault', description: 'Keep', inputSchema })
    return next(e)
  })
  on('command.run', { command: 'show' }, async ($, { args }) => {
    const [verb, rest] = args.trim().split(' ')
    if (KEYS.has(verb) && rest) return { text: 'with words' }
    switch (verb) {
      case 'pane':
        await $.ui.open({ id: 'main' })
    }
    return { text: 'done' }
  })
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Button, Input, Select } = $.ui.resolve(e)
    const more = () => {
      page = 'second'
      $.ui.invalidate('ui.render')
    }
    if (page === 'first') return h(Button, { key: 'more', label: 'More', onPress: more })
    return h(Box, {},
      h(Input, { key: 'name', onSubmit: text => $.ui.log(text) }),
      h(Select, { key: 'size', options: [{ value: 's' }, { value: 'l' }], onSelect: size => {
        if (size === 'l') $.ui.log(size)
      } }))
  })
  on('tool.call', { tool: 'mcp__probe__vault' }, ($, e) => {
    if (e.mode === 'put') return { result: 'kept' }
    return { result: 'here' }
  })
  on('tool.call', { tool: 'Bash' }, ($, e, next) => {
    if (isBanned(e.command)) return { deny: 'no' }
    return next(e)
  })
  on('tool.call', { tool: 'Read', file_path: /\\.pem$/ }, () => ({ deny: 'no' }))
  on('tool.call', { tool: 'WebSearch' }, async ($, e, next) => {
    const { isError } = await next(e)
    if (isError) return { deny: e.query }
  })
  on('prompt.submit', ($, e, next) => {
    if (e.text.toLowerCase().startsWith('note:')) $.ui.toast('noted')
    return next(e)
  })`

test('a working day runs every line that waits for an argument, a control, a call or a prompt', async () => {
  const { mods } = await run(MOD, { workday: true, for: '90m' })
  expect(mods.probe.unexercised).toEqual([])
  expect([mods.probe.lines.missed, mods.probe.lines.partial]).toEqual([{}, {}])
}, 60_000)
