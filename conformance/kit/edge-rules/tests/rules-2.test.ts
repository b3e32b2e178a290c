import { expect, test } from 'claude-code/testing'

test(
  'bad arguments are refused before any hook hears them',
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
                  await attempt(() => $.fs.read('')),
                  await attempt(() => $.fs.read('/a', { offset: -1 })),
                  await attempt(() => $.fs.write('/a', 7)),
                  await attempt(() => $.process.run('git status')),
                  await attempt(() => $.process.run(['a'], { timeoutMs: 600001 })),
                  await attempt(() => $.process.run(['a'], { env: { A: undefined } })),
                  await attempt(() => $.store.set('', 1)),
                  await attempt(() => $.command.register({ name: 'a:b', description: 'd' })),
                  await attempt(() => $.command.register({ name: 'a', description: ' ' })),
                  await attempt(() => $.ui.open({ id: 'a', focus: false })),
                  await attempt(() => $.model.complete({ prompt: 'p' })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const hear = (_, e, next) => (heard.push(next.event), { value: 'answered' })
    on('fs.*', hear)
    on('process.run', hear)
    on('store.set', hear)
    on('command.register', hear)
    on('ui.open', hear)
    on('model.complete', hear)
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
      'HooksError',
    ])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([])
  },
)

test(
  "a model request's limits are left to whoever answers it",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.model.complete({ model: '', prompt: '', maxTokens: -1 })) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('model.complete', (_, e) => ({ value: e }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ model: '', maxTokens: -1, prompt: '' })
  },
)
