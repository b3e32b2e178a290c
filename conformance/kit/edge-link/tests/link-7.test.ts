import { expect, test } from 'claude-code/testing'

test("the handler of a hook whose RegExp does not match", { plugins: [{ name: 'a', register(on) {
on('fs.read', { path: /other/ }, () => ({ value: 1 })).catch(() => ({ value: 'first handler' }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'second handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["second handler",[]])
})

test("a first handler that returns nothing, and a second", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(() => undefined)
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["inner handler",[]])
})

test("a first handler that throws, and a second", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(() => { throw new Error('again') })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["inner handler",[]])
})

test("a first handler that calls next, and a second", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(($, e, next) => next(e))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})

test("a handler whose hook matched only the rewrite", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/b' }))
on('fs.read', { path: '/b' }, () => { throw new Error('boom') }).catch(($, e) => ({ value: e.path }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["/b",[]])
})

test("the event that an inner handler gets", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/b' }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(($, e) => ({ value: e.path }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["/b",[]])
})

test("an inner hook's signal once the outer has answered", { plugins: [{ name: 'a', register(on) {
let inner
on('fs.read', async ($, e, next) => { await next(e); return { value: inner.aborted } })
on('fs.read', { as: 'text' }, ($, e, next) => ((inner = next.signal), { value: 1 }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([false,[]])
})
