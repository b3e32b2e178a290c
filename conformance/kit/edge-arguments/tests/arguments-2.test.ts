import { expect, test } from 'claude-code/testing'

test("a stubbed http stream gives bytes", { plugins: [{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const stream = $.http.stream('https://example.invalid/', { method: 'GET' }, { as: 'bytes' })
return { text: JSON.stringify([await Array.fromAsync(stream), await stream.result]) ?? 'null' } }) } }] }, async ($, on) => {
const heard = []
on('http.fetch', (_, e) => (heard.push(e), { value: { status: 200, ok: true, headers: {}, text: 'héllo' } }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(JSON.parse(JSON.stringify([result, heard]))).toEqual([[[{"base64":"aMOpbGxv"}],{"status":200,"ok":true,"headers":{},"text":""}],[{"url":"https://example.invalid/","init":{"method":"GET"}}]])
})

test("a matcher's RegExp with the flags g", { plugins: [{ name: 'a', register(on) {
on('fs.read', { path: [/a/g] }, ($, e, next) => next(e))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})

test("a matcher's RegExp with the flags y", { plugins: [{ name: 'a', register(on) {
on('fs.read', { path: [/a/y] }, ($, e, next) => next(e))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})

test("a matcher's RegExp with the flags imsu", { plugins: [{ name: 'a', register(on) {
on('fs.read', { path: [/a/imsu] }, ($, e, next) => next(e))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual({"text":"loaded"})
})

test("a hook on a noun that no plugin provides", { plugins: [{ name: 'a', register(on) {
on('notes.add', ($, e, next) => next(e))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})

test("a glob on a noun that no plugin provides", { plugins: [{ name: 'a', register(on) {
on('notes.*', ($, e, next) => next(e))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})

test("a test's hook on a noun that no plugin provides", { plugins: [] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
on('notes.add', ($, e, next) => next(e))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})
