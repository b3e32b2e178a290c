import { inOrder, scriptedModel } from '../../src/worlds/model-script.ts'
import { mod } from './cli.ts'
import { openSession } from './session.ts'

/** A mod whose `register` has this body. Its `log(...)` adds to the `seen()` of `openAgent`. */
export const hooking = (body, name = 'probe') =>
  mod(
    name,
    `const log = value => console.log(JSON.stringify(value ?? null))\nexport function register(on) {\n${body}\n}`,
  )

/** A session in the virtual world whose model plays `replies` and then says "ok". */
export async function openAgent(dirs, { replies = [], ...options } = {}) {
  const opened = await openSession(dirs, options)
  const { session, world, records } = opened
  const requests = []
  const events = []
  const model = scriptedModel({
    name: 'test',
    clock: world.clock,
    script: inOrder([...replies, { text: 'ok', repeat: true }]),
  })
  world.model = {
    send(request, sending) {
      requests.push(request)
      return model.send(request, sending)
    },
  }
  session.agent.listen(event => events.push(event))
  const ofType = type => records.filter(record => record.type === type)
  return {
    ...{ ...opened, requests, events },
    /** Submits a line and lets `ms` pass. */
    async say(text, ms = 0) {
      const finished = session.submit(text)
      await opened.advance(ms)
      return (await finished).outcome
    },
    seen: () => ofType('console').map(record => JSON.parse(record.text)),
    notices: () => ofType('notice').map(record => record.text),
    spent: () => ofType('spend').map(record => `${record.class}${record.isAllowed ? '' : ' refused'}`),
    /** What the model read first in the last message of a request. */
    resultIn: index => requests[index].messages.at(-1).content[0],
  }
}
