import { expect, mock, test } from 'claude-code/testing'

test(
  'a sleep outlives the hook that began it',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.sleep(10).then(
              () => $.ui.log(`woke ${next.signal.aborted}`),
              error => $.ui.log(error.name),
            )
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(10)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['woke false'])
  },
)

test(
  "a prompt submitted from a timer is not heard by the mod's own hook",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('prompt.submit', ($, e, next) => next({ ...e, text: `${e.text}!` }))
          on('skill.prompt', async ($, e, next) => {
            $.clock.after(1, () => $.prompt.submit({ text: 'tick' }))
            return { text: JSON.stringify(await $.prompt.submit({ text: 'hook' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('prompt.submit', (_, e) => (heard.push(e.text), { text: e.text }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(1)
    expect(JSON.parse(text)).toEqual({ text: 'hook!' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['hook!', 'tick'])
  },
)

test(
  "a call made after its hook has answered skips the mod's own hooks",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('fs.read', () => ({ value: 'own' }))
          on('skill.prompt', async ($, e, next) => {
            $.clock.sleep(1).then(async () => $.ui.log(await $.fs.read('/a')))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('fs.read', () => ({ value: 'bottom' }))
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(1)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['bottom'])
  },
)

test(
  "a timer's tool call is heard by other plugins",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.call', ($, e, next) => ({ deny: `from ${next.origin.plugin}` }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.after(1, async () => $.ui.log(JSON.stringify(await $.tool.call({ tool: 'T' }))))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(1)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['{"deny":"from p"}'])
  },
)

test(
  "a turn's step can be rewritten chunk by chunk",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('turn.step', async function* ($, e, next) {
            const stream = next({ ...e, model: 'small', effort: 'low' })
            for await (const chunk of stream)
              yield chunk.kind === 'text' ? { ...chunk, text: chunk.text.toUpperCase() } : chunk
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('turn.step', async function* (_, e) {
      heard.push(e)
      yield { kind: 'text', index: 0, text: 'a' }
      yield { kind: 'stop', stopReason: 'end_turn', usage: null }
      return { turnId: e.turnId, index: e.index, answer: 'a', toolUses: [], stopReason: 'end_turn', usage: null }
    })
    await $.skill.prompt({ skill: 'probe', text: '' })
    const stream = $.turn.step({ turnId: 't', index: 0, model: 'big', messageCount: 1 })
    heard.push(await Array.fromAsync(stream))
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { turnId: 't', index: 0, model: 'small', messageCount: 1, effort: 'low' },
      [
        { kind: 'text', index: 0, text: 'A' },
        { kind: 'stop', stopReason: 'end_turn', usage: null },
      ],
    ])
  },
)

test(
  "a step's count of messages is pinned",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('turn.step', async function* ($, e, next) {
            return yield* next({
              ...e,
              model: 'small',
              ...[{ messageCount: 9 }, { agentId: 'a' }, { model: 7 }, { model: '' }, { effort: 'odd' }][e.index],
            })
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('turn.step', async function* (_, e) {
      heard.push(e.model)
      return { turnId: e.turnId, index: e.index, answer: '', toolUses: [], stopReason: null, usage: null }
    })
    await $.skill.prompt({ skill: 'probe', text: '' })
    for (let index = 0; index < 5; index++)
      await Array.fromAsync($.turn.step({ turnId: 't', index, model: 'big', messageCount: 1 }))
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['big', 'big', 'big', 'big', 'big'])
  },
)
