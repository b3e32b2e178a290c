import { expect, test } from 'claude-code/testing'

test(
  'an added noun can stream',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('engine.create', async ($, e, next) => ({
            ...(await next(e)),
            notes: {
              async *follow({ from }) {
                yield from
                yield from + 1
                return 'done'
              },
            },
          }))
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
            const stream = $.notes.follow({ from: 1 })
            return {
              text:
                JSON.stringify([await attempt(() => Array.fromAsync(stream)), await attempt(() => stream.result)]) ??
                'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[1, 2], 'done'])
  },
)

test(
  'an added noun calls on the $ that next gave',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('engine.create', async ($, e, next) => {
            const built = await next(e)
            return { ...built, notes: { load: async () => built.fs.read('/a') } }
          })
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
            return { text: JSON.stringify(await attempt(() => $.notes.load())) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', (_, e, next) => ({ value: next.origin.plugin }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('other')
  },
)

test(
  'a test can stub an added noun',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('engine.create', async ($, e, next) => ({ ...(await next(e)), notes: { load: () => 'real' } }))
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
            return { text: JSON.stringify(await attempt(() => $.notes.load({ id: 1 }))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('notes.load', (_, e) => ({ value: ['stub', e] }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['stub', { id: 1 }])
  },
)

test(
  'a test can add a noun',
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
            return { text: JSON.stringify(await attempt(() => $.notes.load({ id: 1 }))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('engine.create', async (_, e, next) => ({ ...(await next(e)), notes: { load: () => 'from the test' } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('from the test')
  },
)

test(
  'state refuses a stale version',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const empty = await $.state.get({ plugin: 'p', key: 'k' })
            const first = await $.state.set({ plugin: 'p', key: 'k' }, 1, { ifVersion: 0 })
            const stale = await $.state.set({ plugin: 'p', key: 'k' }, 2, { ifVersion: 0 })
            return {
              text:
                JSON.stringify([
                  empty,
                  first.isSet,
                  stale.isSet,
                  stale.version === first.version,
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
    expect(JSON.parse(text)).toEqual([{ version: 0 }, true, false, true, 1])
  },
)

test(
  'state refuses odd values and addresses',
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
                  await attempt(async () => (await $.state.set({ plugin: 'p', key: 'k' }, undefined)).isSet),
                  await attempt(async () => (await $.state.set({ plugin: 'p', key: 'k', id: '' }, 1)).isSet),
                  await attempt(async () => (await $.state.set({ plugin: 'p', key: 'k', id: 1 }, 1)).isSet),
                  await attempt(() => $.state.set({ plugin: 'p', key: 'k' }, 1, { ifVersion: -1 })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', true, 'HooksError', 'HooksError'])
  },
)
