import { expect, test } from 'vitest'
import { openAgent } from '../../test/support/agent.ts'
import { commandMod } from '../../test/support/session.ts'

async function afterTwoTurns(args) {
  const body = `const id = await $.session.id()
    const rows = await $.session.messages({ id })
    return $.session.load(${args})`
  const hooks = `on('classic.SessionStart', ($, e, next) => (console.log(JSON.stringify(e.source)), next(e)))`
  const opened = await openAgent([commandMod('go', body, { hooks })], { surface: 'terminal' })
  await opened.say('APPLE')
  await opened.say('PEAR')
  const before = opened.session.id
  const go = async (line = '/go') => JSON.parse((await opened.say(line)).text)
  const remembered = async () => {
    await opened.say('next')
    return JSON.stringify(opened.requests.at(-1).messages).match(/APPLE|PEAR|PLUM/g) ?? []
  }
  return { ...opened, before, go, remembered }
}

const PLUM = `{ role: 'user', text: 'PLUM', toolUses: [] }`

test.each([
  ['clears', '{ messages: [] }', ['clear'], []],
  ['branches', `{ messages: [...rows, ${PLUM}] }`, ['fork'], ['APPLE', 'PEAR', 'PLUM']],
  ['rewinds', `{ id, messages: [...rows.slice(0, 2), ${PLUM}] }`, [], ['APPLE', 'PLUM']],
])('$.session.load %s', async (_, args, sources, words) => {
  const { go, remembered, seen, session, before } = await afterTwoTurns(args)
  expect(await go()).toEqual({ value: { id: session.id } })
  expect(session.id === before).toBe(sources.length === 0)
  expect(seen()).toEqual(['startup', ...sources])
  expect(await remembered()).toEqual(words)
})

test('$.session.load resumes a saved session', async () => {
  const { go, say, remembered, before } = await afterTwoTurns('{ id: e.args }')
  await say('/clear')
  expect(await go(`/go ${before}`)).toEqual({ value: { id: before } })
  expect(await remembered()).toEqual(['APPLE', 'PEAR'])
})

test.each([
  ['{ messages: rows.slice(2) }', 'must begin with'],
  ['{ id, messages: rows.slice(0, 1) }', 'must end before a prompt'],
  [`{ messages: [{ role: 'assistant', text: 'x', toolUses: [] }] }`, 'must be a user row'],
  [`{ id: '00000000-0000-4000-8000-000000000000' }`, '00000000'],
])('$.session.load(%s) rejects, and changes nothing', async (args, message) => {
  const { go, remembered } = await afterTwoTurns(args)
  expect((await go()).error).toContain(message)
  expect(await remembered()).toEqual(['APPLE', 'PEAR'])
})
