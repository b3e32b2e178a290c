import { expect, test } from 'claude-code/testing'

test("an inner generator's throw can be caught", { plugins: [{ name: 'a', register(on) {
on('process.spawn', async function* ($, e, next) { try { return yield* next(e) } catch (error) { yield { stream: 'stdout', text: error.message }; return { value: { code: 9, signal: null } } } })
on('process.spawn', {}, async function* () { throw new Error('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
const stream = $.process.spawn({ argv: ['a'] })
return { text: JSON.stringify([await attempt(() => Array.fromAsync(stream, chunk => chunk.text)), await attempt(() => stream.result)]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'floor' }; return { value: { code: 0, signal: null } } })
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[["floor"],{"code":0,"signal":null}],["ran"]])
})

test("an inner generator that returns nothing", { plugins: [{ name: 'a', register(on) {
on('process.spawn', async function* ($, e, next) { const result = yield* next(e); yield { stream: 'stdout', text: String(JSON.stringify(result)) }; return result })
on('process.spawn', {}, async function* ($, e, next) { for await (const chunk of next(e)) yield chunk })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
const stream = $.process.spawn({ argv: ['a'] })
return { text: JSON.stringify([await attempt(() => Array.fromAsync(stream, chunk => chunk.text)), await attempt(() => stream.result)]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'floor' }; return { value: { code: 0, signal: null } } })
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[["floor","{\"value\":{\"code\":0,\"signal\":null}}"],{"code":0,"signal":null}],["ran"]])
})

test("of two handlers, with the inner hook at fault", { plugins: [{ name: 'a', register(on) {
on('fs.read', ($, e, next) => next(e)).catch(() => ({ value: 'outer handler' }))
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') }).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["outer handler",[]])
})

test("of two handlers, with the outer hook at fault", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { await next(e); throw new Error('late') }).catch(() => ({ value: 'outer handler' }))
on('fs.read', { as: 'text' }, () => ({ value: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["outer handler",[]])
})

test("an inner handler when the outer hook fails late", { plugins: [{ name: 'a', register(on) {
on('fs.read', async ($, e, next) => { await next(e); throw new Error('late') })
on('fs.read', { as: 'text' }, () => ({ value: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["inner handler",[]])
})

test("an inner handler when the outer hook fails first", { plugins: [{ name: 'a', register(on) {
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
on('fs.read', () => ({ value: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["inner handler",[]])
})

test("the handler of a hook that does not match", { plugins: [{ name: 'a', register(on) {
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
on('fs.read', { path: '/other' }, () => ({ value: 1 })).catch(() => ({ value: 'inner handler' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["floor",["/a"]])
})
