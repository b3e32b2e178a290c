import { expect, test } from 'claude-code/testing'

test("the message of an inner throw on an engine event", { plugins: [{ name: 'a', register(on) {
on('tool.call', ($, e, next) => next(e)).catch(($, e, next) => ({ result: next.error.message }))
on('tool.call', { tool: 'Sync' }, () => { throw new Error('boom') })
on('tool.call', { tool: 'Async' }, async () => { throw new Error('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {

return { text: JSON.stringify([await $.tool.call({ tool: 'Sync' }), await $.tool.call({ tool: 'Async' })]) ?? 'null' } }) } }] }, async ($, on) => {

const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual([{"result":"boom"},{"result":"boom"}])
})
