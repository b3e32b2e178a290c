import { expect, test } from 'claude-code/testing'

test("an inner hook's throw rejects the next of the same plugin's outer hook", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["rejected","RangeError","boom"],[]])
})

test("an inner hook's throw after next rejects the outer next too", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, async ($, e, next) => { await next(e); throw new Error('late') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["rejected","Error","late"],["/a"]])
})

test("a failed hook takes its plugin's later hooks with it", { plugins: [{ name: 'a', register(on) {
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
on('fs.read', () => ({ value: 'second' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})

test("a failed plugin's rewrite is dropped", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/b' }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})

test("an outer throw after an inner answer goes on beneath the plugin", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { await next(e); throw new Error('late') })
on('fs.read', { as: 'text' }, () => ({ value: 'inner' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})

test("an outer throw keeps what came from beneath, not the inner hook's change", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { await next(e); throw new Error('late') })
on('fs.read', { as: 'text' }, async ($, e, next) => ({ value: (await next({ ...e, path: '/b' })).value + '!' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/b"]])
})

test("the outer handler hears of an inner throw", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(($, e, next) => ({ value: [next.called, next.error.kind, next.error.message] }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[false,"throw","boom"],[]])
})
