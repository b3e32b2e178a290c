import { expect, mock, test } from 'claude-code/testing'

test(
  "a step's result and chunks are checked",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('turn.step', async function* ($, e) {
            const chunk = [
              null,
              null,
              null,
              null,
              { kind: 'odd' },
              { kind: 'text', text: 'a' },
              { kind: 'text', index: 0, text: 7 },
            ][e.index]
            if (chunk) yield chunk
            return {
              turnId: e.turnId,
              index: e.index,
              answer: 'own',
              toolUses: [],
              stopReason: null,
              usage: null,
              ...[{ turnId: 7 }, { answer: 7 }, { toolUses: undefined }, { stopReason: undefined, usage: undefined }][
                e.index
              ],
            }
          })
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('turn.step', async function* (_, e) {
      return { turnId: e.turnId, index: e.index, answer: 'bottom', toolUses: [], stopReason: null, usage: null }
    })
    await $.skill.prompt({ skill: 'probe', text: '' })
    for (let index = 0; index < 7; index++) {
      const stream = $.turn.step({ turnId: 't', index, model: 'big', messageCount: 1 })
      let step
      do step = await stream.next()
      while (!step.done)
      heard.push(step.value.answer)
    }
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      'bottom',
      'bottom',
      'bottom',
      'own',
      'bottom',
      'bottom',
      'bottom',
    ])
  },
)

test(
  'a permission answer is checked',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('classic.PermissionRequest', ($, e) => e.tool_input)
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('classic.PermissionRequest', () => ({ block: 'skipped' }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    for (const tool_input of [
      { decision: { behavior: 'deny', message: 'm' } },
      { decision: {} },
      { decision: { behavior: 'ask' } },
      { preventContinuation: false },
      { block: null },
    ])
      heard.push(await $.classic.PermissionRequest({ tool_name: 'T', tool_input }))
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      { decision: { behavior: 'deny', message: 'm' } },
      { block: 'skipped' },
      { block: 'skipped' },
      { block: 'skipped' },
      { block: 'skipped' },
    ])
  },
)

test(
  'PreToolUse answers are checked',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('classic.PreToolUse', ($, e) => e.answer)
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
            const results = []
            for (const answer of [
              { allow: true },
              { allow: false },
              { deny: 7 },
              { allow: true, deny: 'both' },
              { updatedInput: { x: 2 } },
              { additionalContext: 'bare' },
            ])
              results.push(await attempt(() => $.tool.call({ tool: 'T', answer })))
            return { text: JSON.stringify(results) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('classic.PreToolUse', () => ({ deny: 'skipped' }))
    on('tool.call', (_, e) => ({ result: e.x ?? 'ran' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([
      { result: 'ran' },
      { result: 'ran' },
      { deny: 'skipped' },
      { deny: 'both' },
      { result: 2 },
      { result: 'ran' },
    ])
  },
)

test(
  'context entries must be text that is not empty',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('tool.call', ($, e) => ({ result: 'own', context: e.context }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            return {
              text:
                JSON.stringify([
                  await $.tool.call({ tool: 'T', context: [''] }),
                  await $.tool.call({ tool: 'T', context: [] }),
                  await $.tool.call({ tool: 'T', context: null }),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('tool.call', () => ({ result: 'skipped' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ result: 'skipped' }, { result: 'own', context: [] }, { result: 'skipped' }])
  },
)

test(
  'null is no stand-in for a field that is left out',
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('command.run', { command: 'c' }, () => ({ text: null }))
          on('fs.read', () => ({ value: 1, deny: null }))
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
                  await $.command.run({ command: 'c' }),
                  await attempt(() => $.fs.read('/a')),
                  await attempt(() => $.fs.list(null)),
                  await attempt(() => $.fs.stat('/a', null)),
                ]) ?? 'null',
            }
          })
        },
      },
    ],
  },
  async ($, on) => {
    on('command.run', () => ({ text: 'skipped' }))
    on('fs.*', () => ({ value: 'bottom' }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual([{ text: 'skipped' }, 'bottom', 'HooksError', 'bottom'])
  },
)

test(
  "work that a hook did not wait for skips the mod's own hooks",
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('fs.read', () => ({ value: 'own' }))
          on('skill.prompt', async ($, e, next) => {
            void (async () => {
              await $.session.id()
              await $.session.id()
              $.ui.log(await $.fs.read('/a'))
            })()
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('session.id', () => ({ value: 's' }))
    on('fs.read', () => ({ value: 'bottom' }))
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.settle()
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['bottom'])
  },
)
