import { expect, test } from 'claude-code/testing'

test(
  "a handler reads the error's name only from an async hook on an engine event",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.call', { tool: 'Sync' }, () => {
            throw new Error('boom')
          }).catch(($, e, next) => ({ result: next.error.message }))
          on('tool.call', { tool: 'Async' }, async () => {
            throw new Error('boom')
          }).catch(($, e, next) => ({ result: next.error.message }))
          on('fs.read', async () => {
            throw new Error('boom')
          }).catch(($, e, next) => ({ value: next.error.message }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  await $.tool.call({ tool: 'Sync' }),
                  await $.tool.call({ tool: 'Async' }),
                  await $.fs.read('/a'),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ result: 'boom' }, { result: 'Error: boom' }, 'boom'])
  },
)

test(
  'a result may add to the context from beneath, but not drop it',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.call', async ($, e, next) => {
            const { context } = await next(e)
            return { result: 'outer', context: e.tool === 'Add' ? ['outer', ...context] : [] }
          })
          on('command.run', async ($, e, next) => (await next(e), { text: 'outer', context: ['outer'] }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  await $.tool.call({ tool: 'Add' }),
                  await $.tool.call({ tool: 'Drop' }),
                  await $.command.run({ command: 'drop' }),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('tool.call', () => ({ result: 'inner', context: ['inner'] }))
    on('command.run', () => ({ text: 'inner', context: ['inner'] }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      { result: 'outer', context: ['outer', 'inner'] },
      { result: 'inner', context: ['inner'] },
      { text: 'inner', context: ['inner'] },
    ])
  },
)

test(
  'a hook on * lets chunks pass',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('*', async ($, e, next) => await next(e))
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
      yield { stream: 'stdout', text: 'b' }
      return { value: { code: 3, signal: null } }
    })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      [
        { stream: 'stdout', text: 'a' },
        { stream: 'stdout', text: 'b' },
      ],
      { code: 3, signal: null },
    ])
  },
)
