import { expect, test } from 'claude-code/testing'

test(
  'leaving a stream early settles its result',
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
            for await (const chunk of stream) break
            return { text: JSON.stringify(await attempt(() => stream.result)) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('process.spawn', async function* () {
      try {
        yield { stream: 'stdout', text: 'a' }
        heard.push('resumed')
        yield { stream: 'stdout', text: 'b' }
      } finally {
        heard.push('ended')
      }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('HooksError')
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['ended'])
  },
)

test(
  'a generator that returns nothing keeps the result from beneath',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('process.spawn', async function* ($, e, next) {
            for await (const chunk of next(e)) yield { ...chunk, text: chunk.text.toUpperCase() }
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const stream = $.process.spawn({ argv: ['a'] })
            return { text: JSON.stringify([await Array.fromAsync(stream), await stream.result]) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('process.spawn', async function* () {
      yield { stream: 'stdout', text: 'a' }
      return { value: { code: 3, signal: null } }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[{ stream: 'stdout', text: 'A' }], { code: 3, signal: null }])
  },
)

test(
  'a chunk of the wrong shape fails its hook',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('process.spawn', async function* () {
            yield 'bare'
            return { value: { code: 1, signal: null } }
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
            const stream = $.process.spawn({ argv: ['a'] })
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
    on('process.spawn', async function* () {
      yield { stream: 'stdout', text: 'a' }
      return { value: { code: 3, signal: null } }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[{ stream: 'stdout', text: 'a' }], { code: 3, signal: null }])
  },
)

test(
  "a stream's handler is a generator too",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('process.spawn', async function* () {
            yield { stream: 'stdout', text: 'a' }
            throw new Error('x')
          }).catch(async function* ($, e, next) {
            yield { stream: 'stderr', text: next.error.message }
            return { value: { code: 9, signal: null } }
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
            const stream = $.process.spawn({ argv: ['a'] })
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
    expect(JSON.parse(text)).toEqual([
      [
        { stream: 'stdout', text: 'a' },
        { stream: 'stderr', text: 'x' },
      ],
      { code: 9, signal: null },
    ])
  },
)

test(
  'a glob hook on a streaming event',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('process.*', async ($, e, next) => {
            const result = await next(e)
            return { value: { ...result.value, code: 5 } }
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
            const stream = $.process.spawn({ argv: ['a'] })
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
    on('process.spawn', async function* () {
      yield { stream: 'stdout', text: 'a' }
      return { value: { code: 3, signal: null } }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[{ stream: 'stdout', text: 'a' }], { code: 5, signal: null }])
  },
)

test(
  "an added noun's errors and values cross to the caller",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('engine.create', async ($, e, next) => ({
            ...(await next(e)),
            notes: {
              fail() {
                throw new RangeError('own')
              },
              echo: (e, more) => [e, typeof more],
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
            return {
              text:
                JSON.stringify([
                  await $.notes.fail().catch(error => error.message),
                  await attempt(() => $.notes.echo()),
                  await attempt(() => $.notes.echo('text')),
                  await attempt(() => $.notes.missing()),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['own', [{}, 'object'], ['text', 'object'], 'TypeError'])
  },
)
