import { expect, mock, test } from 'claude-code/testing'

test(
  'a registration answered with no value resolves to nothing',
  {
    plugins: [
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
            return {
              text:
                JSON.stringify([
                  await attempt(() => $.command.register({ name: 'n', description: 'd' })),
                  await attempt(() => $.tool.register({ name: 'n', description: 'd' })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('command.register', () => ({ value: undefined }))
    on('tool.register', () => ({ value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([null, null])
  },
)

test(
  'a prompt in blocks is heard as text with the blocks beside it',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.model.complete({
              model: 'm',
              prompt: [{ text: 'a', cache: true }, { text: 'b' }],
              system: [{ text: 's' }, { text: 't' }],
            })
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('model.complete', (_, e) => (heard.push(e), { value: { isAnswered: true, text: '' } }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      {
        model: 'm',
        prompt: 'ab',
        promptBlocks: [{ text: 'a', cache: true }, { text: 'b' }],
        system: 'st',
        systemBlocks: [{ text: 's' }, { text: 't' }],
      },
    ])
  },
)

test(
  'a prompt in messages is heard as text with the messages beside it',
  {
    plugins: [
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
            const say = (role, text) => ({ role, content: [{ type: 'text', text }] })
            return {
              text:
                JSON.stringify(
                  await attempt(() =>
                    $.model.complete({
                      model: 'm',
                      prompt: [say('user', 'a'), say('assistant', 'b'), say('user', 'c')],
                    }),
                  ),
                ) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('model.complete', (_, e) => ({ value: e }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({
      model: 'm',
      prompt: 'a\n\nb\n\nc',
      promptMessages: [
        { role: 'user', content: [{ type: 'text', text: 'a' }] },
        { role: 'assistant', content: [{ type: 'text', text: 'b' }] },
        { role: 'user', content: [{ type: 'text', text: 'c' }] },
      ],
    })
  },
)

test(
  'a model call with an aborted signal',
  {
    plugins: [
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
            const signal = AbortSignal.abort()
            return {
              text:
                JSON.stringify([
                  await attempt(() => $.model.complete({ model: 'm', prompt: 'p' }, { signal })),
                  await attempt(() => $.model.fork({ prompt: 'p' }, { signal })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('model.complete', () => (heard.push('complete'), { value: { isAnswered: true, text: 'late' } }))
    on('model.fork', () => (heard.push('fork'), { value: { isAnswered: true, text: 'late' } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      {
        isAnswered: false,
        reason: 'aborted',
        usage: { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
      },
      {
        isAnswered: false,
        reason: 'aborted',
        usage: { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
      },
    ])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([])
  },
)

test(
  'a model call aborted while it waits',
  {
    plugins: [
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
            const controller = new AbortController()
            const reply = attempt(() => $.model.complete({ model: 'm', prompt: 'p' }, { signal: controller.signal }))
            await $.clock.now()
            controller.abort()
            return { text: JSON.stringify(await reply) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    mock.clock(on)
    on(
      'model.complete',
      (_, e, next) => new Promise(resolve => next.signal.addEventListener('abort', () => resolve({ deny: 'late' }))),
    )
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({
      isAnswered: false,
      reason: 'aborted',
      usage: { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
    })
  },
)

test(
  "model.stream gives a hook's whole answer as one chunk",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const stream = $.model.stream({ model: 'm', prompt: 'p' })
            const chunks = []
            for await (const chunk of stream) chunks.push(chunk)
            return { text: JSON.stringify([chunks, await stream.result]) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('model.complete', (_, e) => (heard.push(e), { value: { isAnswered: true, text: 'whole' } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[{ text: 'whole' }], { isAnswered: true, text: 'whole' }])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([{ model: 'm', prompt: 'p' }])
  },
)
