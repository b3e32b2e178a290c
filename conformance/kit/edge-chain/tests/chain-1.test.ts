import { expect, test } from 'claude-code/testing'

test(
  "a glob hook sees the event's name and origin",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.*', ($, e, next) => ({
            value: [
              next.event,
              next.origin.plugin,
              next.origin.tier,
              next.is('fs.read', e),
              next.is('fs.*', e),
              next.is('!fs.read', e),
              next.is('*', e),
            ],
          }))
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
    expect(JSON.parse(text)).toEqual(['fs.read', 'p', 'user', true, true, false, true])
  },
)

test(
  'the budget is a number of milliseconds',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  Object.keys(next.budget),
                  typeof next.budget.ms,
                  next.budget.remainingMs <= next.budget.ms,
                  next.signal.aborted,
                  next.origin,
                  next.trace,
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
      ['ms', 'remainingMs'],
      'number',
      true,
      false,
      { plugin: 'engine', tier: 'core' },
      [],
    ])
  },
)

test(
  'next may run twice at once',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.read', async ($, e, next) => ({
            value: await Promise.all([next({ ...e, path: '/1' }), next({ ...e, path: '/2' })]),
          }))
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
    on('fs.read', (_, e) => ({ value: e.path }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ value: '/1' }, { value: '/2' }])
  },
)

test(
  'next after the hook has answered',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          let late
          on('fs.read', ($, e, next) => {
            late = () => next(e)
            return { value: 'early' }
          })
          on('fs.exists', async () => {
            try {
              return { value: await late() }
            } catch (error) {
              return { value: error.name }
            }
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            await $.fs.read('/a')
            return { text: JSON.stringify(await $.fs.exists('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('fs.read', () => (heard.push('ran'), { value: 'bottom' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('HooksError')
    expect(JSON.parse(JSON.stringify(heard))).toEqual([])
  },
)

test(
  'a refused rewrite can be caught by the hook',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('env.get', async ($, e, next) => {
            let step = 'call'
            try {
              const pending = next({ name: 'B' })
              step = 'await'
              await pending
            } catch (error) {
              return { value: [step, error.name] }
            }
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.env.get('A')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['await', 'HooksError'])
  },
)

test(
  'what next resolves to can be changed in place',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('fs.stat', async ($, e, next) => {
            const result = await next(e)
            const frozen = [Object.isFrozen(result), Object.isFrozen(result.value)]
            try {
              result.value.size = 2
            } catch {
              frozen.push('threw')
            }
            return { value: [frozen, result.value] }
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(await $.fs.stat('/a')) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('fs.stat', () => ({ value: { size: 1 } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([[false, false], { size: 2 }])
  },
)
