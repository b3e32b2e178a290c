import { expect, test } from 'claude-code/testing'

test("an inner hook's wrong shape reaches the outer hook", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => ({ wrong: 1 }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["got",{"wrong":1}],[]])
})

test("an inner hook's wrong shape and its own handler", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => ({ wrong: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["got",{"wrong":1}],[]])
})

test("a wrong shape passed on, and the inner handler", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, () => ({ wrong: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["inner handler",[]])
})

test("a wrong shape passed on, and the outer handler", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(() => ({ value: 'outer handler' }))
on('fs.read', { as: 'text' }, () => ({ wrong: 1 }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["outer handler",[]])
})

test("a wrong shape passed on fails the plugin", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, () => ({ wrong: 1 }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})

test("the trace has one entry a plugin", { plugins: [{ name: 'top', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
} },
{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, ($, e, next) => next({ ...e, path: '/b' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"a","returned","/a",{"value":"floor"}],[2,"test","returned","/b",{"value":"floor"}]],["/b"]])
})

test("the trace shows a failed plugin once", { plugins: [{ name: 'top', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
} },
{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"a","skipped","/a",null],[2,"test","returned","/a",{"value":"floor"}]],["/a"]])
})
