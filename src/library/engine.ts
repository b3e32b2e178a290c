import { fork } from 'node:child_process'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { createBirpc } from 'birpc'
import { messageOf } from '../base/errors.ts'
import type { Engine, EngineOptions, ModelPiece } from './api.d.ts'
import { ANSWERS, Arguments, check, FILE_METHODS, Options, Piece } from './shapes.ts'
import type { EngineSide, HostSide, Settled, Setup } from './wire.ts'

type Callback = (...args: never[]) => unknown

/** `session.end` takes 1.5 s at most, unless a mod is running away just then. */
const GRACE_MS = 10_000

/** The host's functions, by the names that the engine calls them by. */
function callbacksOf(options: EngineOptions): Map<string, Callback> {
  const { world, person, tools = [] } = options
  const callbacks = new Map<string, Callback>()
  const add = (prefix: string, owner: object | undefined, methods: readonly string[]): void => {
    for (const method of methods) {
      const callback: unknown = owner && Reflect.get(owner, method)
      if (typeof callback === 'function') callbacks.set(prefix + method, callback.bind(owner))
    }
  }
  add('', options, ['model'])
  add('', person, ['answer', 'permit'])
  add('', world, ['run', 'fetch'])
  add('files.', world?.files, FILE_METHODS)
  add('store.', world?.store, ['get', 'set'])
  for (const tool of tools) add(`tool.${tool.name}.`, tool, ['run'])
  return callbacks
}

function setupOf(options: EngineOptions, supplied: readonly string[]): Setup {
  const { model, tools, world, person, onEvent, onTrace, ...data } = options
  return {
    ...data,
    mods: options.mods.map(dir => path.resolve(dir)),
    cwd: path.resolve(options.cwd ?? '.'),
    env: { ...(options.env ?? process.env) },
    tools: tools?.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    supplied,
    hasFiles: world?.files !== undefined,
    isInteractive: person !== undefined,
    isTraced: onTrace !== undefined,
  }
}

function hostSideOf(
  { onEvent, onTrace }: EngineOptions,
  callbacks: Map<string, Callback>,
  open: Map<number, AbortController>,
  sendPiece: EngineSide['piece'],
): HostSide {
  return {
    async call(ticket, name, args): Promise<Settled> {
      const controller = new AbortController()
      open.set(ticket, controller)
      try {
        // Files and the store take nothing more, so that `fs` functions and a Map can be passed as they are.
        const given = /^(files|store)\./.test(name) ? args : [...args, { signal: controller.signal }]
        const value = await callbacks.get(name)?.(...(given as never[]))
        if (name === 'model' && Symbol.asyncIterator in Object(value)) {
          for await (const piece of value as AsyncIterable<unknown>) {
            controller.signal.throwIfAborted()
            await sendPiece(ticket, check(Piece, piece, "a piece from the host's model") as ModelPiece)
          }
          return { value: undefined }
        }
        const shape = ANSWERS[name]
        return { value: shape ? check(shape, value, `the answer of the host's ${name}`) : value }
      } catch (error) {
        const { code, status } = Object(error)
        return { error: { message: messageOf(error), code, status } }
      } finally {
        open.delete(ticket)
      }
    },
    cancel: ticket => open.get(ticket)?.abort(),
    // Outside the reply, so that a listener's own mistake is the host's to see and is not swallowed.
    event: event => queueMicrotask(() => onEvent?.(event)),
    trace: record => queueMicrotask(() => onTrace?.(record)),
  }
}

/**
 * The engine runs in a process of its own. In a thread, one huge built-in call in a mod could still end the host, and
 * a mod's memory could not be told from the host's.
 */
export async function createEngine(options: EngineOptions): Promise<Engine> {
  check(Options, options, 'createEngine')
  const child = fork(fileURLToPath(new URL('./engine-process.js', import.meta.url)), {
    // What the host preloads, such as a tracer on AsyncLocalStorage, must stay out of it.
    execArgv: [],
    env: { ...process.env, NODE_OPTIONS: undefined },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  const callbacks = callbacksOf(options)
  const open = new Map<number, AbortController>()
  const sendPiece: EngineSide['piece'] = (ticket, piece) => remote.piece(ticket, piece)
  const remote = createBirpc<EngineSide, HostSide>(hostSideOf(options, callbacks, open, sendPiece), {
    post: message => void child.send(message, () => {}),
    on: listener => void child.on('message', listener),
    timeout: -1,
    // A reply that cannot be cloned goes back as that error. Otherwise it would be thrown in the host, uncaught.
    onGeneralError: (_, repliedTo) => repliedTo !== undefined,
  })

  let whyGone: string | undefined
  const gone = new Promise<void>(resolve => {
    const end = (how: unknown): void => {
      whyGone ??= `the engine's process ended (${how})`
      remote.$close(new Error(whyGone))
      for (const controller of open.values()) controller.abort()
      resolve()
    }
    child.on('error', error => end(error.message)).on('exit', (code, signal) => end(signal ?? code))
  })
  const engine = (): typeof remote => {
    if (whyGone) throw new Error(whyGone)
    return remote
  }

  async function dispose(): Promise<void> {
    if (!whyGone) {
      whyGone = 'the engine was disposed'
      remote.end().catch(() => {})
    }
    const timeout = setTimeout(() => child.kill('SIGKILL'), GRACE_MS)
    await gone
    clearTimeout(timeout)
  }

  let lent = 0
  async function lending<T>(callback: Callback, work: (name: string) => Promise<T>): Promise<T> {
    const name = `lent.${++lent}`
    callbacks.set(name, callback)
    return work(name).finally(() => callbacks.delete(name))
  }

  try {
    await remote.start(setupOf(options, [...callbacks.keys()]))
  } catch (error) {
    await dispose()
    throw error
  }
  return {
    async submit(line) {
      check(Arguments.submit, { line }, 'submit')
      return engine().submit(line)
    },
    interrupt: async () => engine().interrupt(),
    sessionId: async () => engine().sessionId(),
    async raise(event, e, answer) {
      check(Arguments.raise, { event, e, answer }, 'raise')
      const raise = async (name?: string): Promise<unknown> => engine().raise(event, e, name)
      return (answer ? lending(answer, raise) : raise()) as never
    },
    async passPrompt(text) {
      check(Arguments.passPrompt, { text }, 'passPrompt')
      return engine().passPrompt(text)
    },
    async passToolCall(call, run) {
      check(Arguments.passToolCall, { call, run }, 'passToolCall')
      return lending(run, async name => engine().passToolCall(call, name))
    },
    async drawings(size) {
      check(Arguments.drawings, { size }, 'drawings')
      return engine().drawings(size)
    },
    async draw(row) {
      check(Arguments.draw, row, 'draw')
      return engine().draw(row)
    },
    erase: async (component, id) => engine().erase(component, id),
    async input(mod, key, text, kind) {
      check(Arguments.input, { mod, key, text, kind }, 'input')
      return engine().input(mod, key, text, kind)
    },
    async select(mod, key, value) {
      check(Arguments.select, { mod, key, value }, 'select')
      return engine().select(mod, key, value)
    },
    async setDraft(text, cursor) {
      check(Arguments.setDraft, { text, cursor }, 'setDraft')
      return engine().setDraft(text, cursor)
    },
    press: async (mod, key) => engine().press(mod, key),
    spending: async () => engine().spending(),
    dispose,
  }
}
