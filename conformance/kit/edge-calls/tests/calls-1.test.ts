import { expect, mock, test } from 'claude-code/testing'

test(
  "an unanswered call rejects with the kit's own words",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const caught = error => [error.name, error.message]
            return {
              text:
                JSON.stringify([
                  await $.fs.read('/a').catch(caught),
                  await $.session.cwd().catch(caught),
                  await $.prompt.submit({ text: 'a' }).catch(caught),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      ['HooksError', 'no implementation for fs.read'],
      ['HooksError', 'no implementation for session.cwd'],
      ['HooksError', 'no implementation for prompt.submit'],
    ])
  },
)

test(
  'a denied call names the mod and the method',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const caught = error => [error.name, error.message, error instanceof Error, error.code]
            return {
              text:
                JSON.stringify([
                  await $.fs.read('/a').catch(caught),
                  await $.store.get('k').catch(caught),
                  await $.process.run(['a']).catch(caught),
                  await $.clock.sleep(1).catch(caught),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.read', () => ({ deny: 'no' }))
    on('store.get', () => ({ deny: 'no' }))
    on('process.run', () => ({ deny: 'no' }))
    on('clock.sleep', () => ({ deny: 'no' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      ['HooksError', 'p: $.fs.read: no', true, null],
      ['HooksError', 'p: $.store.get: no', true, null],
      ['HooksError', 'p: $.process.run: no', true, null],
      ['HooksError', 'p: $.clock.sleep: no', true, null],
    ])
  },
)

test(
  'calls that have no value resolve to nothing, whatever a hook answers',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([await $.store.set('k', 1), await $.store.delete('k'), await $.clock.sleep(1)]) ??
                'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('store.set', () => ({ value: 'set' }))
    on('store.delete', () => ({ value: 'deleted' }))
    on('clock.sleep', () => ({ value: 'slept' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([null, null, null])
  },
)

test(
  'a versioned read takes the version from beside the value',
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
            return { text: JSON.stringify(await attempt(() => $.store.get('k', { isVersioned: true }))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('store.get', () => ({ value: 'v', version: 3 }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ value: 'v', version: 3 })
  },
)

test(
  'a conditional call rejects when its hook gives no version',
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
            const once = { ifVersion: 1 }
            return {
              text:
                JSON.stringify([
                  await attempt(() => $.store.get('k', { isVersioned: true })),
                  await attempt(() => $.store.set('k', 1, once)),
                  await attempt(() => $.store.delete('k', once)),
                  await attempt(() => $.fs.write('/a', 't', once)),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('store.get', () => ({ value: 'v' }))
    on('store.set', () => ({ value: undefined }))
    on('store.delete', () => ({ value: undefined }))
    on('fs.write', () => ({ value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', 'HooksError', 'HooksError', 'HooksError'])
  },
)

test(
  'mock.store keeps versions',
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
            const first = await attempt(() => $.store.get('k', { isVersioned: true }))
            const stale = await attempt(() => $.store.set('k', 2, { ifVersion: 999 }))
            const fresh = await attempt(() => $.store.set('k', 3, { ifVersion: first.version }))
            return {
              text:
                JSON.stringify([
                  first.value ?? first,
                  stale.isSet ?? stale,
                  fresh.isSet ?? fresh,
                  await $.store.get('k'),
                  await attempt(() => $.store.get('none', { isVersioned: true })),
                  await $.store.keys(),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    mock.store(on, { k: 1 })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([1, false, true, 3, { version: 0 }, ['k']])
  },
)
