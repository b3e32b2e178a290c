import { expect, mock, test } from 'claude-code/testing'

test(
  'a refused agent.spawn resolves with the reason',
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
            return { text: JSON.stringify(await attempt(() => $.agent.spawn({ prompt: 'p' }))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('agent.spawn', () => ({ deny: 'no' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ deny: 'no' })
  },
)

test(
  'session.send takes an address in three forms',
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
            for (const to of ['name', { agentId: 'a1' }, { sessionId: 's1' }])
              await attempt(() => $.session.send({ to, text: 't' }))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('session.send', (_, e) => (heard.push(e.to), { isDelivered: true }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['name', 'a1', 's1'])
  },
)

test(
  'a toast with a key needs the bar',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.ui.toast('keyed', { key: 'k' })
            $.ui.toast('barred', { key: 'k', place: 'bar' })
            $.ui.toast('ranked', { priority: 'low' })
            $.ui.toast('top', { position: 'top' })
            $.ui.toast('negative', { timeoutMs: -1 })
            $.ui.toast('zero', { timeoutMs: 0 })
            $.ui.toast('half', { timeoutMs: 1.5 })
            $.ui.toast('long', { timeoutMs: 1e9 })
            $.ui.toast(undefined)
            $.ui.toast('x'.repeat(5000))
            $.ui.status(null)
            return { text: JSON.stringify(await $.clock.now()) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    mock.clock(on)
    on('ui.toast', (_, e) => (heard.push(e.text.length > 99 ? e.text.length : e.text), { value: undefined }))
    on('ui.status', (_, e) => (heard.push(e), { value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(0)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['barred', 'top', 'undefined', 5000, {}])
  },
)

test(
  'only some events can be invalidated',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            for (const event of ['ui.render', 'prompt.section', 'tool.list', 'session.start', 'nothing'])
              $.ui.invalidate(event)
            $.ui.invalidate('ui.render', { agentId: 'a' })
            $.ui.invalidate('tool.list', { agentId: 'a' })
            $.ui.invalidate('tool.offer', { agentId: 'a' })
            return { text: JSON.stringify(await $.clock.now()) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    mock.clock(on)
    on('ui.invalidate', (_, e) => (heard.push(e), { value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(0)
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { event: 'ui.render' },
      { event: 'prompt.section' },
      { event: 'tool.list' },
      { event: 'tool.offer', agentId: 'a' },
    ])
  },
)

test(
  'a notice sent last is heard before the dispatch resolves',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.ui.toast('a')
            $.ui.status('b')
            $.ui.log('c')
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const hear = (_, e) => (heard.push(e.text), { value: undefined })
    on('ui.toast', hear)
    on('ui.status', hear)
    on('ui.log', hear)
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['a', 'b', 'c'])
  },
)

test(
  'mock.env answers get and set',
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
            const before = await $.env.get('A')
            return {
              text:
                JSON.stringify([
                  before,
                  await attempt(() => $.env.set('A', 'new')),
                  await $.env.get('A'),
                  await $.env.get('B'),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    mock.env(on, { A: 'old' })
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['old', 'HooksError', 'old', null])
  },
)
