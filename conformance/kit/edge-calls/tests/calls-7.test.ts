import { expect, mock, test } from 'claude-code/testing'

test(
  'tool.call keeps the id that it is given',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify(
                  await $.tool.call({ tool: 'T', consent: 'asked', tool_use_id: 'mine', agentId: 'a', x: 1 }),
                ) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('tool.call', (_, { tool_use_id, ...e }) => ({ result: [tool_use_id === 'mine', e] }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ result: [true, { tool: 'T', consent: 'asked', agentId: 'a', x: 1 }] })
  },
)

test(
  'a prompt may not begin with a slash',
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
                  await attempt(() => $.prompt.submit({ text: ' /cmd' })),
                  await attempt(() => $.prompt.submit({ text: '/cmd', asUser: true })),
                  await attempt(() => $.prompt.submit({ text: '!ls' })),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('prompt.submit', (_, e) => ({ text: e.text }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', 'HooksError', { text: '!ls' }])
  },
)

test(
  'a toast stays for up to a minute',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            for (const timeoutMs of [1, 1500.5, 60000, 60001, '5']) $.ui.toast(String(timeoutMs), { timeoutMs })
            return { text: JSON.stringify(await $.clock.now()) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    mock.clock(on)
    on('ui.toast', (_, e) => (heard.push(e), { value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(0)
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { text: '1', timeoutMs: 1 },
      { text: '60000', timeoutMs: 60000 },
      { text: '5' },
    ])
  },
)
