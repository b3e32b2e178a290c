import { expect, test } from 'claude-code/testing'

test(
  'a handler is asked when next rejects',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', ($, e, next) => next(e)).catch(($, e, next) => ({
            value: [next.called, next.error.kind, next.error.message],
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
            return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([true, 'throw', 'no implementation for fs.read'])
  },
)

test(
  'a handler can call on $',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', () => {
            throw new Error('x')
          }).catch(async $ => ({ value: await $.session.id() }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.read('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('session.id', () => ({ value: 's' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('s')
  },
)

test(
  'a handler with a wrong shape is absent',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', () => {
            throw new Error('x')
          }).catch(() => 'bare')
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.read('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', () => ({ value: 'bottom' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('bottom')
  },
)

test(
  'a hook does not hear the call that it makes itself',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', async ($, e) => ({ value: `${await $.fs.read('/inner')} for ${e.path}` }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.read('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', (_, e) => ({ value: `bottom ${e.path}` }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('bottom /inner for /a')
  },
)

test(
  "two hooks that call each other's events end",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', async $ => ({ value: `read(${await $.fs.exists('/b')})` }))
          on('fs.exists', async $ => ({ value: `exists(${await $.fs.read('/c')})` }))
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
            return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', () => ({ value: 'bottom' }))
    on('fs.exists', () => ({ value: 'bottom' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('read(exists(bottom))')
  },
)

test(
  "an inner plugin hears an outer one's calls",
  {
    plugins: [
      {
        name: 'other',
        tier: 'append',
        register(on) {
          on('fs.read', ($, e, next) => ({ value: next.origin.plugin }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.read('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('p')
  },
)
