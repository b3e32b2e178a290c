import { expect, test } from 'claude-code/testing'

test("a hook on a method that an added noun lacks", { plugins: [{ name: 'a', register(on) {
on('notes.other', ($, e, next) => next(e))
} },
{ name: 'b', register(on) {
on('engine.create', async ($, e, next) => ({ ...(await next(e)), notes: { add: async () => 1 } }))
} }] }, async ($, on) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }
on('skill.prompt', () => ({ text: 'loaded' }))
const result = await attempt(() => $.skill.prompt({ skill: 'probe', text: '' }))
expect(result).toEqual("HooksError")
})

test("an added noun's error keeps its name", { plugins: [{ name: 'b', register(on) {
on('engine.create', async ($, e, next) => ({ ...(await next(e)), notes: { add: async () => { throw new RangeError('boom') } } }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.notes.add({}))) ?? 'null' } }) } }] }, async ($, on) => {

const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual("RangeError")
})

test("an answer may not invent a prompt's origin", { plugins: [{ name: 'a', register(on) {
on('prompt.submit', () => ({ text: 'mine', origin: { kind: 'composer' } }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.prompt.submit({ text: 'hi' }))) ?? 'null' } }) } }] }, async ($, on) => {
on('prompt.submit', (_, e) => ({ text: 'floor', origin: e.origin }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual({"text":"floor","origin":{"kind":"plugin","name":"p"}})
})

test("an answer may not change the origin from beneath", { plugins: [{ name: 'a', register(on) {
on('prompt.submit', async ($, e, next) => ({ ...(await next(e)), text: 'mine', origin: { kind: 'composer' } }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.prompt.submit({ text: 'hi' }))) ?? 'null' } }) } }] }, async ($, on) => {
on('prompt.submit', (_, e) => ({ text: 'floor', origin: e.origin }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual({"text":"floor","origin":{"kind":"plugin","name":"p"}})
})

test("an answer may repeat the prompt's origin", { plugins: [{ name: 'a', register(on) {
on('prompt.submit', ($, e) => ({ text: 'mine', origin: e.origin }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.prompt.submit({ text: 'hi' }))) ?? 'null' } }) } }] }, async ($, on) => {
on('prompt.submit', (_, e) => ({ text: 'floor', origin: e.origin }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual({"text":"mine","origin":{"kind":"plugin","name":"p"}})
})

test("an answer may leave the origin out", { plugins: [{ name: 'a', register(on) {
on('prompt.submit', () => ({ text: 'mine' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.prompt.submit({ text: 'hi' }))) ?? 'null' } }) } }] }, async ($, on) => {
on('prompt.submit', (_, e) => ({ text: 'floor', origin: e.origin }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual({"text":"mine"})
})

test("an answer may leave out the origin from beneath", { plugins: [{ name: 'a', register(on) {
on('prompt.submit', async ($, e, next) => (await next(e), { text: 'mine' }))
} },
{ name: 'p', register(on) { on('skill.prompt', async ($, e, next) => {
const attempt = async run => { try { return await run() } catch (error) { return error.name } }

return { text: JSON.stringify(await attempt(() => $.prompt.submit({ text: 'hi' }))) ?? 'null' } }) } }] }, async ($, on) => {
on('prompt.submit', (_, e) => ({ text: 'floor', origin: e.origin }))
const result = JSON.parse((await $.skill.prompt({ skill: 'probe', text: '' })).text)
expect(result).toEqual({"text":"mine"})
})
