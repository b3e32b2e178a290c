// The entry of the process that `createEngine` starts.
import { createBirpc } from 'birpc'
import { watchdog } from '../kernel/loop/watchdog.ts'
import type { Session } from '../session/session.ts'
import { ACTS } from '../ui/acts.ts'
import type { ModelPiece } from './api.d.ts'
import type { HostScreen } from './host-screen.ts'
import { type HostedSession, startHosted } from './hosted-session.ts'
import { passPrompt, passToolCall } from './passing.ts'
import type { AskHost, EngineSide, HostSide } from './wire.ts'

/** How long the mods and their writes may take to end, once there is no host to end this process. */
const ORPHAN_MS = 3000

let hosted: HostedSession | undefined
let lastTicket = 0
let isEnding = false
const pieceReaders = new Map<number, ((piece: ModelPiece) => Promise<void>) | undefined>()

const session = (): Session => (hosted as HostedSession).session

const screen = (): HostScreen => (hosted as HostedSession).screen

const ask: AskHost = (name, args, signal, onPiece) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const ticket = ++lastTicket
    pieceReaders.set(ticket, onPiece)
    const cancel = (): void => {
      pieceReaders.delete(ticket)
      void host.cancel(ticket)
      reject(signal?.reason)
    }
    signal?.addEventListener('abort', cancel)
    host
      .call(ticket, name, args)
      .then(
        settled =>
          'error' in settled ? reject(Object.assign(new Error(), settled.error)) : resolve(settled.value as never),
        reject,
      )
      .finally(() => {
        pieceReaders.delete(ticket)
        signal?.removeEventListener('abort', cancel)
      })
  })

async function end(): Promise<void> {
  isEnding = true
  await hosted?.close()
  // The last events are on their way to the host; exiting at once would drop them.
  if (process.connected) await new Promise(flushed => process.send?.({}, flushed))
  process.exit()
}

const engine: EngineSide = {
  async start(setup) {
    hosted = await startHosted(setup, {
      ask,
      // A value that is nested too deeply cannot be cloned, and then its event or record is left out.
      event: event => void host.event(event).catch(() => {}),
      trace: record => void host.trace(record).catch(() => {}),
    })
  },
  end,
  async submit(line) {
    const finished = await session().submit(line)
    // A command that was cut short would otherwise pass for one that no hook answered.
    if (!finished || isEnding) throw new Error('the engine was disposed')
    if (finished.kind === 'command')
      return { text: finished.outcome.shown, isError: Boolean(finished.outcome.exitCode) }
    return { text: finished.outcome.text, isError: finished.outcome.isError }
  },
  interrupt: async () => session().agent.interrupt(),
  sessionId: async () => session().id,
  async raise(event, e, answer) {
    await session().ready()
    const core = answer === undefined ? undefined : (passed: unknown) => ask(answer, [passed])
    return session().kernel.raiseUnchecked(event, e, { core })
  },
  passPrompt: text => passPrompt(session(), text),
  passToolCall: (call, run) =>
    passToolCall(
      session(),
      call,
      (input, signal) => ask(run, [input], signal),
      async asked => (await ask('permit', [asked])) === true,
    ),
  piece: async (ticket, piece) => pieceReaders.get(ticket)?.(piece),
  drawings: (size = {}) => screen().drawings(size),
  draw: row => screen().draw(row),
  erase: async (component, id) => screen().erase(component, id),
  press: (plugin, key) => screen().act(ACTS.press({ plugin, key })),
  input: (plugin, key, text, kind) => screen().act(ACTS.input({ plugin, key, text, kind })),
  select: (plugin, key, value) => screen().act(ACTS.select({ plugin, key, value })),
  setDraft: async (text, cursor = text.length) => session().screen.setDraft({ text, cursor }),
  spending: async () => session().agent.ledger.totals(),
}

const host = createBirpc<HostSide, EngineSide>(engine, {
  post: message => void process.send?.(message, () => {}),
  on: listener => void process.on('message', listener),
  eventNames: ['event', 'trace', 'cancel'],
  timeout: -1,
  // A reply that cannot be cloned goes back as that error.
  onGeneralError: (_, repliedTo) => repliedTo !== undefined,
})

// Ctrl-C reaches the whole group, and what it means is for the host to say. If the host ends, so does the channel.
process.on('SIGINT', () => {})
process.on('SIGTERM', end).on('disconnect', () => {
  setTimeout(() => process.exit(1), ORPHAN_MS)
  void end()
})
watchdog.followParent()
