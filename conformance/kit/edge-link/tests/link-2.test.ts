import { expect, test } from 'claude-code/testing'

test("the outer handler hears that the inner hook went on", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(async ($, e, next) => ({ value: [next.called, next.error.message, await next(e)] }))
on('fs.read', { as: 'text' }, async ($, e, next) => { await next(e); throw new Error('late') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[true,"late",{"value":"floor"}],["/a"]])
})

test("the outer handler's next after an inner throw", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(async ($, e, next) => ({ value: ['handler', await next(e)] }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["handler",{"value":"floor"}],["/a"]])
})

test("a handler's next and the plugin's later hooks", { plugins: [{ name: 'a', register(on) {
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(async ($, e, next) => ({ value: ['handler', await next(e)] }))
on('fs.read', () => ({ value: 'second' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["handler",{"value":"floor"}],["/a"]])
})

test("a handler's next after a later hook answered", { plugins: [{ name: 'a', register(on) {
on('fs.read', { as: 'text' }, async ($, e, next) => { await next(e); throw new Error('late') }).catch(async ($, e, next) => ({ value: [next.called, await next(e)] }))
let runs = 0
on('fs.read', () => ({ value: ++runs }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[false,{"value":"floor"}],["/a"]])
})

test("an inner handler answers the outer hook", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["rejected","RangeError","boom"],[]])
})

test("an inner handler that throws", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => { throw new Error('again') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["rejected","RangeError","boom"],[]])
})

test("an inner handler that returns nothing", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => undefined)
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["rejected","RangeError","boom"],[]])
})
