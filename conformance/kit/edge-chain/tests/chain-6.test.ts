import { expect, test } from 'claude-code/testing'

test(
  'a state write is heard with its options',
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
            await $.state.set({ plugin: 'p', key: 'k', id: 'a' }, 1)
            await attempt(() => $.state.set({ plugin: 'p', key: 'k', id: 'a' }, 2, { lasts: 'transcript' }))
            return { text: JSON.stringify((await $.state.get({ plugin: 'p', key: 'k' })).version) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('state.set', (_, e, next) => (heard.push(e), next(e)))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(0)
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { plugin: 'p', key: 'k', id: 'a', value: 1 },
      { plugin: 'p', key: 'k', id: 'a', value: 2, lasts: 'transcript', previous: 1 },
    ])
  },
)

test(
  'a state hook may not change the address',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('state.set', ($, e, next) => next({ ...e, key: 'elsewhere', value: 2 }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.state.set({ plugin: 'p', key: 'k' }, 1)
            return { text: JSON.stringify((await $.state.get({ plugin: 'p', key: 'k' })).value) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(1)
  },
)

test(
  'a value read from state is frozen or a copy',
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
            await $.state.set({ plugin: 'p', key: 'k' }, { list: [1] })
            const { value } = await $.state.get({ plugin: 'p', key: 'k' })
            return {
              text:
                JSON.stringify([
                  await attempt(() => value.list.push(2)),
                  (await $.state.get({ plugin: 'p', key: 'k' })).value,
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([2, { list: [1] }])
  },
)

test(
  "the engine's own state",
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
                  await attempt(() => $.state.get({ plugin: 'engine', key: 'mode' })),
                  await attempt(() => $.state.get({ plugin: 'engine', key: 'focus' })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ version: 0 }, { version: 0 }])
  },
)

test(
  'a rewrite may not drop earlier context',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('prompt.submit', ($, e, next) => next({ ...e, context: ['a'] }))
          on('prompt.submit', { text: 't' }, ($, e, next) => next({ ...e, context: ['b'] }))
          on('tool.call', async ($, e, next) => ({ ...(await next(e)), context: ['outer'] }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.prompt.submit({ text: 't' })
            return { text: JSON.stringify(await $.tool.call({ tool: 'T' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('prompt.submit', (_, e) => (heard.push(e.context), { text: e.text }))
    on('tool.call', () => ({ result: 1, context: ['inner'] }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ result: 1, context: ['inner'] })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([['b']])
  },
)

test(
  'a drop after next has gone through is too late',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('prompt.submit', async ($, e, next) => (await next(e), { drop: 'late' }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.prompt.submit({ text: 't' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('prompt.submit', (_, e) => ({ text: e.text }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ text: 't' })
  },
)
