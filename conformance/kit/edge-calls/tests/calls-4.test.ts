import { expect, test } from 'claude-code/testing'

test(
  'classify does not go through model.complete',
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
            return { text: JSON.stringify(await attempt(() => $.model.classify('t', ['a', 'b']))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('model.complete', () => ({ value: { isAnswered: true, text: 'a' } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('HooksError')
  },
)

test(
  'bad waits are refused',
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
                  await attempt(() => $.clock.sleep(NaN)),
                  await attempt(() => $.clock.sleep(Infinity)),
                  await attempt(() => $.clock.after(Infinity, () => {}).cancel()),
                  await attempt(() => $.clock.every('1', () => {})),
                  await attempt(() => $.clock.after(1)),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('clock.sleep', () => ({ value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['HooksError', 'HooksError', 'HooksError', 'HooksError', 'HooksError'])
  },
)

test(
  'ask goes through the AskUserQuestion tool',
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
                  await attempt(() => $.ui.ask('Tea?', ['Yes', 'No'])),
                  await attempt(() => $.ui.ask('Tea?')),
                  await attempt(() => $.ui.ask('Tea?', { options: ['A', 'B'], header: 'H', multiSelect: true })),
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
      'tool.call',
      (_, { tool_use_id, ...e }) => (heard.push(e), { result: { questions: e.questions, answers: { 'Tea?': 'Yes' } } }),
    )
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual(['Yes', 'Yes', 'Yes'])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      {
        tool: 'AskUserQuestion',
        questions: [
          {
            question: 'Tea?',
            header: 'Plugin',
            options: [
              { label: 'Yes', description: '' },
              { label: 'No', description: '' },
            ],
            multiSelect: false,
          },
        ],
      },
      {
        tool: 'AskUserQuestion',
        questions: [
          {
            question: 'Tea?',
            header: 'Plugin',
            options: [
              { label: 'Yes', description: '' },
              { label: 'No', description: '' },
            ],
            multiSelect: false,
          },
        ],
      },
      {
        tool: 'AskUserQuestion',
        questions: [
          {
            question: 'Tea?',
            header: 'H',
            options: [
              { label: 'A', description: '' },
              { label: 'B', description: '' },
            ],
            multiSelect: true,
          },
        ],
      },
    ])
  },
)

test(
  'a refused question rejects',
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
            return { text: JSON.stringify(await attempt(() => $.ui.ask('Tea?', ['Yes', 'No']))) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('tool.call', () => ({ deny: 'busy' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('HooksError')
  },
)

test(
  'agent.spawn from a mod',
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
                JSON.stringify(
                  await attempt(() =>
                    $.agent.spawn({
                      prompt: 'look around',
                      subagentType: 'Explore',
                      model: 'haiku',
                      name: 'n',
                      description: 'd',
                    }),
                  ),
                ) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('agent.spawn', (_, e) => (heard.push(e), { model: 'm', agentId: 'a1' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ model: 'haiku' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      {
        tool: 'Agent',
        prompt: 'look around',
        description: 'd',
        run_in_background: true,
        model: 'haiku',
        subagent_type: 'Explore',
        name: 'n',
      },
    ])
  },
)

test(
  'agent.spawn answered as the Agent tool',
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
                JSON.stringify(
                  await attempt(() =>
                    $.agent.spawn({
                      prompt: 'one two three four five six seven eight nine ten eleven twelve thirteen',
                    }),
                  ),
                ) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('agent.spawn', (_, e) => (heard.push(e), { model: 'm', result: { agentId: 'a1', resolvedModel: 'r' } }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual({ model: 'r', agentId: 'a1' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      {
        tool: 'Agent',
        prompt: 'one two three four five six seven eight nine ten eleven twelve thirteen',
        description: 'one two three four five',
        run_in_background: true,
      },
    ])
  },
)
