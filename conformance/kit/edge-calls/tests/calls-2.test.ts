import { expect, test } from 'claude-code/testing'

test(
  'the store takes what JSON takes',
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
            await $.store.set('k', { date: new Date(0), nan: NaN, gone: undefined, list: [undefined], run() {} })
            return {
              text:
                JSON.stringify([
                  await attempt(() => $.store.set('k', 1n)),
                  await attempt(() => $.store.set('k', () => {})),
                  await attempt(() => $.store.set('k', null)),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on(
      'store.set',
      (_, e) => (
        heard.push(e.value && Object.entries(e.value).map(([key, value]) => [key, String(value)])), { value: undefined }
      ),
    )
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', 'HooksError', null])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      [
        ['date', '1970-01-01T00:00:00.000Z'],
        ['nan', 'null'],
        ['list', ''],
      ],
      null,
    ])
  },
)

test(
  'a string in place of options is ignored',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.read('/a', 'utf8')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', (_, e) => ({ value: e }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ path: '/a', as: 'text' })
  },
)

test(
  'bytes are written as base64',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.write('/a', { base64: 'AAEC' })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.write', (_, e) => ({ value: e }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ path: '/a', text: '\u0000\u0001\u0002', base64: 'AAEC' })
  },
)

test(
  'ancestors resolves of, and leaves below as given',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text: JSON.stringify(await $.fs.ancestors({ names: ['A.md'], of: '/x/../y', below: 'b' })) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.ancestors', (_, e) => ({ value: e }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ names: ['A.md'], of: '/y', below: 'b' })
  },
)

test(
  'a path keeps no trailing slash and no dots',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  await $.fs.list('/a/b/'),
                  await $.fs.list('/a//b/../c'),
                  (await $.fs.list('~/a')).endsWith('/~/a'),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.list', (_, e) => ({ value: e.path }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['/a/b', '/a/c', true])
  },
)

test(
  'a registration can be disposed, twice too',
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
            const registered = await $.command.register({ name: 'n', description: 'd' })
            return {
              text:
                JSON.stringify([
                  Object.keys(registered),
                  await attempt(() => registered.dispose()),
                  await attempt(() => registered.dispose()),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('command.register', (_, e) => ({ value: { command: e.name } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([['command'], null, null])
  },
)
