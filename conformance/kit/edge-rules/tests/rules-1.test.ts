import { expect, test } from 'claude-code/testing'

test(
  "a call's answer is { value } or { deny }, and never both",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('mcp.call', ($, e) => e.args.answer)
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const attempt = async run => {
              try {
                return await run()
              } catch (error) {
                return error.name
              }
            }
            const answers = []
            for (const answer of [
              { value: 1 },
              { value: undefined },
              { value: 1, deny: undefined },
              { deny: 'no' },
              {},
              { value: 1, deny: 'no' },
              { deny: 7 },
              'bare',
              [],
              null,
            ])
              answers.push(await attempt(() => $.mcp.call('s', 't', { answer })))
            return { text: JSON.stringify(answers) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('mcp.call', () => ({ value: 'skipped' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      1,
      null,
      1,
      'HooksError',
      'skipped',
      'skipped',
      'skipped',
      'skipped',
      'skipped',
      'skipped',
    ])
  },
)

test(
  "a command's result is checked field by field",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('command.run', ($, e) => ({ text: 'kept', ...JSON.parse(e.args) }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const texts = []
            for (const fields of [
              { exitCode: 255 },
              { exitCode: 256 },
              { exitCode: 1.5 },
              { context: ['a'] },
              { context: 'a' },
              { other: 1 },
            ])
              texts.push((await $.command.run({ command: 'c', args: JSON.stringify(fields) })).text)
            return { text: JSON.stringify(texts) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('command.run', () => ({ text: 'skipped' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['kept', 'skipped', 'skipped', 'kept', 'skipped', 'kept'])
  },
)

test(
  "a tool's result needs { result } or { deny }",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.call', ($, e) => e.answer)
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const results = []
            for (const answer of [
              { result: null },
              { result: undefined },
              { isError: true },
              { isError: true, result: 'e' },
              { deny: '' },
              { result: 1, deny: 'no' },
            ])
              results.push(await $.tool.call({ tool: 'T', answer }))
            return { text: JSON.stringify(results) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('tool.call', () => ({ result: 'skipped' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      { result: null },
      {},
      { result: 'skipped' },
      { isError: true, result: 'e' },
      { deny: '' },
      { result: 'skipped' },
    ])
  },
)

test(
  "a prompt's text may be rewritten, but not its origin or wait",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('prompt.submit', ($, e, next) => next({ ...e, ...JSON.parse(e.text) }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            for (const change of [
              { text: 'new' },
              { text: 7 },
              { text: 'new', wait: true },
              { text: 'new', origin: { kind: 'sdk' } },
              { text: 'new', context: 'bare' },
            ])
              await $.prompt.submit({ text: JSON.stringify(change) })
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('prompt.submit', (_, e) => (heard.push(e.text === 'new' ? 'rewritten' : 'skipped'), { text: e.text }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['rewritten', 'skipped', 'skipped', 'skipped', 'skipped'])
  },
)

test(
  'some fields are put back when a rewrite leaves them out',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('prompt.fill', ($, e, next) => next({ text: 'new' }))
          on('store.set', ($, e, next) => next({ key: 'other', value: 2 }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.prompt.fill({ text: 't', mode: 'append' })
            return { text: JSON.stringify(await $.store.set('k', 1, { ifVersion: 4 })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('prompt.fill', (_, e) => (heard.push(e), { isFilled: true }))
    on('store.set', (_, e) => (heard.push(e), { value: { isSet: true, version: 5 } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ isSet: true, version: 5 })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { text: 'new', origin: { kind: 'plugin', name: 'p' }, mode: 'append' },
      { key: 'other', value: 2, ifVersion: 4 },
    ])
  },
)

test(
  "a call's name or id is pinned, and its other fields are free",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.register', ($, e, next) => next({ ...e, name: 'new' }))
          on('ui.open', ($, e, next) => next({ ...e, id: 'new' }))
          on('command.register', ($, e, next) => next({ ...e, name: 'new' }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.tool.register({ name: 'tool', description: 'old' })
            await $.ui.open({ id: 'pane' })
            return { text: JSON.stringify(await $.command.register({ name: 'command', description: 'old' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const hear = (_, e) => (heard.push(e.name ?? e.id), { value: {} })
    on('tool.register', hear)
    on('ui.open', hear)
    on('command.register', hear)
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({})
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['tool', 'pane', 'new'])
  },
)
