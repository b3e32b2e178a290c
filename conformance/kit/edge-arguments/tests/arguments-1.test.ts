import { expect, test } from 'claude-code/testing'

test("a stream starts at its first read", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.process.spawn({ argv: ['a'] })
await $.session.id()
await $.session.id()
return { text: JSON.stringify(await Array.fromAsync(stream)) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'a' }; return { value: { code: 0, signal: null } } })
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[{"stream":"stdout","text":"a"}],["id","id","ran"]])
})

test("a stream that is never read never starts", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
$.process.spawn({ argv: ['a'] })
return { text: JSON.stringify([await $.session.id(), await $.session.id()]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'a' }; return { value: { code: 0, signal: null } } })
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([["s","s"],["id","id"]])
})

test("asking for the result alone", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.process.spawn({ argv: ['a'] })
const { result } = stream
await $.session.id()
await $.session.id()
return { text: JSON.stringify(await Promise.race([result, new Promise(resolve => setTimeout(resolve, 300, 'pending'))])) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'a' }; return { value: { code: 0, signal: null } } })
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual(["pending",["id","id"]])
})

test("the stream of next starts at its first read", { plugins: [{ name: 'a', register(on) {
on('process.spawn', async function* ($, e, next) { const stream = next(e); await $.session.id(); await $.session.id(); return yield* stream })
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {

return { text: JSON.stringify(await Array.fromAsync($.process.spawn({ argv: ['a'] }))) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('process.spawn', async function* () { heard.push('ran'); yield { stream: 'stdout', text: 'a' }; return { value: { code: 0, signal: null } } })
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[{"stream":"stdout","text":"a"}],["id","id","ran"]])
})

test("an http stream starts at its first read", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.http.stream('https://example.invalid/')
await $.session.id()
await $.session.id()
return { text: JSON.stringify(await Array.fromAsync(stream)) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('http.fetch', (_, e) => (heard.push(e), { value: { status: 200, ok: true, headers: {}, text: 'héllo' } }))
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[{"text":"héllo"}],["id","id",{"url":"https://example.invalid/"}]])
})

test("a model stream starts at its first read", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.model.stream({ model: 'haiku', prompt: 'a' })
await $.session.id()
await $.session.id()
return { text: JSON.stringify([await Array.fromAsync(stream), (await stream.result).text]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('model.complete', () => (heard.push('ran'), { value: { isAnswered: true, text: 'hi' } }))
on('session.id', () => (heard.push('id'), { value: 's' }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[{"text":"hi"}],"hi"],["id","id","ran"]])
})

test("a stubbed http stream gives its text as one chunk", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.http.stream('https://example.invalid/')
return { text: JSON.stringify([await Array.fromAsync(stream), await stream.result]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('http.fetch', (_, e) => (heard.push(e), { value: { status: 200, ok: true, headers: {}, text: 'héllo' } }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[{"text":"héllo"}],{"status":200,"ok":true,"headers":{},"text":""}],[{"url":"https://example.invalid/"}]])
})
