import { expect, test } from 'claude-code/testing'

test("the trace shows a plugin that failed late", { plugins: [{ name: 'top', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
} },
{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, async ($, e, next) => { await next(e); throw new Error('late') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"a","kept","/a",{"value":"floor"}],[2,"test","returned","/a",{"value":"floor"}]],["/a"]])
})

test("the trace of a plugin whose inner handler answered", { plugins: [{ name: 'top', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
} },
{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'h' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"a","caught","/a",{"value":"h"}]],[]])
})

test("the trace leaves out the plugin's own hooks", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
on('fs.read', { as: 'text' }, ($, e, next) => next({ ...e, path: '/b' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"test","returned","/b",{"value":"floor"}]],["/b"]])
})

test("an unmatched first hook leaves the rest", { plugins: [{ name: 'a', register(on) {
on('fs.read', { path: /nothing/ }, () => ({ value: 1 }))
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

test("a glob is part of its plugin's link", { plugins: [{ name: 'a', register(on) {
on('fs.*', async ($, e, next) => { try { return await next(e) } catch (error) { return { value: error.message } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["boom",[]])
})

test("a matcher is tried on the outer hook's rewrite", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/b' }))
on('fs.read', { path: '/b' }, () => ({ value: 'matched' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["matched",[]])
})

test("a relative path between one plugin's hooks", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/x/../b' }))
on('fs.read', { as: 'text' }, ($, e) => ({ value: e.path }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["/x/../b",[]])
})
