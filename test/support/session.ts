import { onTestFinished } from 'vitest'
import { Scheduler } from '../../src/kernel/loop/scheduler.ts'
import { settingsOf } from '../../src/plugin/settings.ts'
import { Session } from '../../src/session/session.ts'
import { realWorld } from '../../src/worlds/real/index.ts'
import { virtualWorld } from '../../src/worlds/virtual/index.ts'
import { folder, mod } from './cli.ts'

/** A mod that registers `/<name>` and answers it with the JSON of what `body` returns, or with what it throws. */
export const commandMod = (name, body, { start = '', hooks = '', top = '', ...rest } = {}) =>
  mod(
    name,
    `${top}
export function register(on, options) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: '${name}', description: 'A test' })
    ${start}
    return next(e)
  })
  on('command.run', { command: '${name}' }, async ($, e, next) => {
    try {
      return { text: JSON.stringify({ value: await (async () => { ${body} })() }) }
    } catch (error) {
      return { text: JSON.stringify({ error: error.message }) }
    }
  })
  ${hooks}
}`,
    rest,
  )

/** A started session in this process: in the virtual world, or with `isReal` in a folder of its own. */
export async function openSession(dirs, given = {}) {
  const { isReal = false, cwd = folder(), settings = {}, env = {}, prepare, ...options } = given
  const scheduler = new Scheduler({ stallMs: 60_000 })
  const warnings = []
  const world = isReal
    ? realWorld({ env: { PATH: process.env.PATH, TICKOVER_HOME: folder(), ...env }, warn: text => warnings.push(text) })
    : virtualWorld({ from: 0, seed: 1, readable: [cwd], env })
  prepare?.(world)
  const virtual = isReal ? undefined : { seed: 1 }
  const read = () => settingsOf({ flag: structuredClone(settings) })
  const session = new Session({ world, scheduler, cwd, dirs, settings: read, virtual, ...options })
  const records = []
  session.kernel.trace.listen(record => records.push(record))
  onTestFinished(async () => {
    session.kernel.dispose()
    await world.close?.()
  })
  await session.start()

  const type = line => session.commands.run(session.commands.parse(line), { kind: 'sdk' })
  return {
    ...{ session, world, cwd, records, warnings, type },
    /** Runs the command of a `commandMod`. */
    ask: async line => JSON.parse((await type(line)).text),
    advance: ms => world.clock.advance(ms, scheduler),
    failures: () => records.filter(record => record.type === 'failure'),
  }
}
