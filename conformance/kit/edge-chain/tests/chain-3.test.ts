import { expect, test } from 'claude-code/testing'

test(
  'matchers on null, absent fields and empty parts',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          let hits = []
          on('store.set', { value: null }, ($, e, next) => (hits.push('null'), next(e)))
          on('store.set', { value: {} }, ($, e, next) => (hits.push('{}'), next(e)))
          on('store.set', { value: { a: null } }, ($, e, next) => (hits.push('a:null'), next(e)))
          on('store.set', { value: /./ }, ($, e, next) => (hits.push('regexp'), next(e)))
          on('store.set', { value: 1 }, ($, e, next) => (hits.push('1'), next(e)))
          on('store.set', { value: { a: 1 } }, ($, e, next) => (hits.push('a:1'), next(e)))
          on('store.set', { ifVersion: /.*/ }, ($, e, next) => (hits.push('absent'), next(e)))
          on('store.set', { ifVersion: null }, ($, e, next) => (hits.push('absent null'), next(e)))
          on('store.keys', () => ({ value: hits.splice(0) }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const seen = []
            for (const value of [null, 0, '', [], [[1]], false]) {
              await $.store.set('k', value)
              seen.push(await $.store.keys())
            }
            return { text: JSON.stringify(seen) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('store.set', () => ({ value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([['null', 'regexp'], ['regexp'], [], [], ['regexp', '1'], ['regexp']])
  },
)

test(
  'an empty matcher hears everything, and an empty list nothing',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', { path: [] }, () => ({ value: 'list' }))
          on('fs.read', {}, () => ({ value: 'empty' }))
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
    expect(JSON.parse(text)).toEqual('empty')
  },
)

test(
  'the same matcher twice',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', { path: '/a' }, async ($, e, next) => ({ value: `1${(await next(e)).value}` }))
          on('fs.read', { path: '/a' }, () => ({ value: '2' }))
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
    expect(JSON.parse(text)).toEqual('12')
  },
)

test(
  "a stream's chunks and result",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const stream = $.process.spawn({ argv: ['a'], cwd: '/w' })
            const steps = [await stream.next(), await stream.next(), await stream.next(), await stream.next()]
            return { text: JSON.stringify([steps, await stream.result]) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('process.spawn', async function* (_, e) {
      heard.push(e)
      yield { stream: 'stdout', text: 'a' }
      yield { stream: 'stderr', text: 'b' }
      return { value: { code: 0, signal: null } }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      [
        { done: false, value: { stream: 'stdout', text: 'a' } },
        { done: false, value: { stream: 'stderr', text: 'b' } },
        { done: true, value: { code: 0, signal: null } },
        { done: true },
      ],
      { code: 0, signal: null },
    ])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([{ argv: ['a'], cwd: '/w' }])
  },
)

test(
  'a denied stream rejects at its first step',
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
            const stream = $.process.spawn({ argv: ['a'] })
            return {
              text: JSON.stringify([await attempt(() => stream.next()), await attempt(() => stream.result)]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('process.spawn', async function* () {
      return { deny: 'no' }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', 'HooksError'])
  },
)

test(
  'a stream with bad arguments rejects at its first step',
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
            let stream
            const made = await attempt(() => void (stream = $.process.spawn({ argv: [] })))
            return { text: JSON.stringify([made, await attempt(() => stream.next())]) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([null, 'HooksError'])
  },
)
