import { expect, mock, test } from 'claude-code/testing'

test(
  'settings.read picks a key',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  await $.settings.read({ key: 'a' }),
                  await $.settings.read({ key: 'a.b' }),
                  await $.settings.read({ key: 'toString' }),
                  await $.settings.read(),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('settings.read', () => ({ value: { a: { b: 1 } } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ b: 1 }, null, null, { a: { b: 1 } }])
  },
)

test(
  'prompt.fill reads the box afterwards',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.prompt.fill({ text: 'new' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('prompt.fill', () => ({ isFilled: true }))
    on('prompt.read', () => (heard.push('read'), { value: { text: 'box', cursor: 2 } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ isFilled: true, text: '', cursor: 0 })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([])
  },
)

test(
  'prompt.submit passes on what it knows',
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
                  await attempt(() => $.prompt.submit({ text: 't', context: ['c'], wait: true })),
                  await attempt(() => $.prompt.submit({ text: '  ' })),
                  await attempt(() => $.prompt.submit({ text: '/cmd' })),
                  await attempt(() => $.prompt.submit('text')),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('prompt.submit', (_, e) => (heard.push(e), { text: e.text }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ text: 't' }, 'HooksError', 'HooksError', 'HooksError'])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { text: 't', wait: false, origin: { kind: 'plugin', name: 'p' } },
    ])
  },
)

test(
  "a result is the caller's own to change",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const value = await $.store.get('k')
            return {
              text:
                JSON.stringify([
                  Object.isFrozen(value),
                  Object.isFrozen(value.list),
                  value.list instanceof Array,
                  Object.isFrozen(await $.prompt.suggest({ text: 't' })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    mock.store(on, { k: { list: [] } })
    on('prompt.suggest', () => ({ isShown: true }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([false, false, true, false])
  },
)

test(
  'waitUntil returns nothing',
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
                JSON.stringify(await attempt(() => $.session.waitUntil(Promise.resolve(), { label: 'l' }))) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('session.waitUntil', (_, e) => (heard.push(e), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([{ label: 'l' }])
  },
)

test(
  'session.append takes a named system message',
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
                JSON.stringify(
                  await attempt(
                    async () =>
                      (
                        await $.session.append({
                          message: {
                            type: 'system',
                            content: [{ type: 'text', text: 't' }],
                            name: 'p.note',
                            data: { a: 1 },
                          },
                        })
                      ).message,
                  ),
                ) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const session = mock.session(on)
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({
      type: 'system',
      name: 'p.note',
      content: [{ type: 'text', text: 't' }],
      data: { a: 1 },
    })
  },
)
