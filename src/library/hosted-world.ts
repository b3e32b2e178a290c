import { formatStore, parseStore } from '../worlds/real/store-file.ts'
import type { Files, ModStore, Network, Processes, Store, World } from '../worlds/world.ts'
import type { HostWorld } from './api.d.ts'
import { hostedModel } from './hosted-model.ts'
import type { AskHost, Setup } from './wire.ts'

type Answer<Name extends 'run' | 'fetch'> = Awaited<ReturnType<NonNullable<HostWorld[Name]>>>

function hostedFiles(ask: AskHost, supplied: readonly string[]): Files {
  const method =
    (name: keyof Files) =>
    async <T>(...args: unknown[]): Promise<T> => {
      if (supplied.includes(`files.${name}`)) return ask(`files.${name}`, args)
      if (name === 'realPath') return args[0] as T
      throw Object.assign(new Error(`the host has no files.${name}`), { code: 'ENOSYS' })
    }
  return {
    ...{ read: method('read'), rename: method('rename'), copy: method('copy') },
    write: (path, bytes) => method('write')(path, bytes),
    ...{ remove: method('remove'), list: method('list'), stat: method('stat'), realPath: method('realPath') },
  }
}

const hostedProcesses = (ask: AskHost): Processes => ({
  start(request, listener) {
    const controller = new AbortController()
    const ran = request.keepsInputOpen
      ? Promise.reject(new Error("the host's run cannot keep a program's input open"))
      : ask<Answer<'run'>>('run', [request], controller.signal)
    ran.then(
      ({ exitCode = 0, stdout, stderr }) => {
        if (stdout) listener.output('stdout', stdout)
        if (stderr) listener.output('stderr', stderr)
        listener.exit(exitCode, null)
      },
      error => (controller.signal.aborted ? listener.exit(null, 'SIGKILL') : listener.error(error)),
    )
    const kill = (): void => controller.abort()
    return { kill, signal: kill, write() {}, endInput() {}, setPaused() {} }
  },
})

const hostedNetwork = (ask: AskHost): Network => ({
  async request({ signal, redirect, ...request }) {
    const { status = 200, headers = {}, body = '' } = await ask<Answer<'fetch'>>('fetch', [request], signal)
    return { status, headers, body: [Buffer.from(body)] }
  },
})

function hostedStore(ask: AskHost): Store {
  let latest: Promise<unknown> = Promise.resolve()
  /** The host is asked every time, but a text that it has given before is not parsed again. */
  const parsed = new Map<string, { text: string; modStore: ModStore }>()
  const withStore = <T>(mod: string, use: (modStore: ModStore) => T | Promise<T>): Promise<T> => {
    const done = latest.then(async () => {
      const text = await ask<string | null | undefined>('store.get', [mod])
      if (typeof text !== 'string') return use({ version: 0, entries: new Map() })
      const known = parsed.get(mod)
      const modStore = known?.text === text ? known.modStore : parseStore(text, `the store of ${mod}`)
      parsed.set(mod, { text, modStore })
      return use(modStore)
    })
    latest = done.catch(() => {})
    return done
  }
  return {
    read: mod => withStore(mod, modStore => modStore),
    change: (mod, edit) =>
      withStore(mod, async ({ version, entries }) => {
        const modStore = { version, entries: new Map(entries) }
        const result = edit(modStore)
        if (modStore.version !== version) await ask('store.set', [mod, formatStore(modStore)])
        return result
      }),
  }
}

/** The machine, but for the parts that the host supplies. */
export function hostedWorld(machine: World, { supplied, hasFiles }: Setup, ask: AskHost): World {
  return {
    ...machine,
    ...(hasFiles && { files: hostedFiles(ask, supplied) }),
    ...(supplied.includes('run') && { processes: hostedProcesses(ask) }),
    ...(supplied.includes('fetch') && { network: hostedNetwork(ask) }),
    ...(supplied.includes('store.get') && { store: hostedStore(ask) }),
    ...(supplied.includes('model') && { model: hostedModel(ask) }),
  }
}
