import { expect, test } from 'claude-code/testing'

test("a rewritten path is normalized for the next plugin", { plugins: [{ name: 'top', register(on) {
on('fs.read', ($, e, next) => next({ ...e, path: '/x/../b' }))
} },
{ name: 'a', register(on) {
on('fs.read', ($, e) => ({ value: e.path }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["/b",[]])
})

test("a pinned field between one plugin's hooks", { plugins: [{ name: 'a', register(on) {
on('env.get', ($, e, next) => next({ ...e, name: 'B' }))
on('env.get', { name: 'B' }, ($, e) => ({ value: e.name }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.env.get('A'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('env.get', (_, e) => (heard.push(e.name), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["B",[]])
})

test("a pinned field that an inner hook passes on", { plugins: [{ name: 'a', register(on) {
on('env.get', ($, e, next) => next({ ...e, name: 'B' }))
on('env.get', { name: 'B' }, async ($, e, next) => { try { return await next(e) } catch { return { value: 'refused' } } })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.env.get('A'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('env.get', (_, e) => (heard.push(e.name), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["refused",[]])
})

test("a test's throwing hook and its later hooks", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', { as: 'text' }, () => { throw new Error('boom') })
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["HooksError",[]])
})

test("a test's inner throw", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
on('fs.read', async ($, e, next) => { try { return { value: ['got', await next(e)] } } catch (error) { return { value: ['rejected', error.name, error.message] } } })
on('fs.read', { as: 'text' }, () => { throw new RangeError('boom') })
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual(["rejected","RangeError","boom"])
})

test("a test's hooks in the trace", { plugins: [{ name: 'top', register(on) {
on('fs.read', async ($, e, next) => { await next(e); return { value: next.trace.map(link => [link.index, link.plugin, link.outcome, link.received?.path, link.returned]) } })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.fs.read('/a'))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('fs.read', { as: 'text' }, ($, e, next) => next(e))
on('fs.read', (_, e) => (heard.push(e.path), { value: 'floor' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[1,"test","returned","/a",{"value":"floor"}]],["/a"]])
})

test("an inner generator's throw", { plugins: [{ name: 'a', register(on) {
on('process.spawn', async function* ($, e, next) { for await (const chunk of next(e)) yield { ...chunk, text: chunk.text + '!' } })
on('process.spawn', {}, async function* () { yield { stream: 'stdout', text: 'inner' }; throw new Error('boom') })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
const stream = $.process.spawn({ argv: ['a'] })
return { text: JSON.stringify([await attempt(() => Array.fromAsync(stream, chunk => chunk.text)), await attempt(() => stream.result)]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'floor' }; return { value: { code: 0, signal: null } } })
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[["inner!","floor!"],{"code":0,"signal":null}],["ran"]])
})
