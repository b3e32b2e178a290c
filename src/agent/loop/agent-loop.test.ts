import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { Cause } from '../../kernel/cause.ts'

test('two loops run at once, each with its own model, tools, messages and usage', async () => {
  const dir = hooking(`on('turn.complete', async ($, e, next) => {
    log([e.agentId, e.durationMs, (await $.session.messages({ agentId: e.agentId }))[0].text])
    return next(e)
  })`)
  const replies = [300, 200].map(delayMs => ({ text: 'ok', delayMs, usage: { input_tokens: delayMs } }))
  const { session, advance, seen, requests, records } = await openAgent([dir], { replies })
  const { main } = session.agent
  for (const id of ['a', 'b']) {
    const toolSources = [() => [{ name: `tool_${id}`, description: id, inputSchema: {} }]]
    const loop = session.agent.addLoop({ id, parent: main, model: id, toolSources, permissions: main.permissions })
    void loop.run({ text: `for ${id}`, origin: { kind: 'coordinator' }, cause: Cause.perTurn() })
  }
  await advance(300)
  expect(seen().map(String)).toEqual(['b,200,for b', 'a,300,for a'])
  expect(requests).toMatchObject(['a', 'b'].map(id => ({ model: id, tools: [{ name: `tool_${id}` }] })))
  expect(records.filter(({ type }) => type === 'usage')).toMatchObject([
    { agentId: 'b', model: 'b', mod: undefined, usage: { input_tokens: 200 } },
    { agentId: 'a', model: 'a', mod: undefined, usage: { input_tokens: 300 } },
  ])
  expect(main.conversation.rows).toEqual([])
})
