import type { ModuleScope } from '../../plugin/program.ts'
import { type CallSite, callingFrom } from './call-sites.ts'
import { send } from './outbox.ts'

type Namespace = Record<string, unknown>
export type ModuleBody = (scope: ModuleScope) => unknown

interface Module {
  readonly body: ModuleBody
  readonly meta: ModuleScope['meta']
  /** There from the moment that it starts to run, so that a cycle finds it. */
  namespace?: Namespace
  topLevel?: unknown
}

const modules = new Map<string, Module>()
const builtins = new Map<string, object>()

export const isModule = (file: string | null | undefined): boolean => modules.has(file ?? '')

export function define(path: string, body: ModuleBody, url: string, dir: string, file: string): void {
  modules.set(path, { body, meta: { url, dir, file } })
}

export function provideModule(name: string, exports: object): void {
  builtins.set(name, exports)
}

export function clearModules(): void {
  modules.clear()
}

/** Each module runs afresh when it is next imported. */
export function rewindModules(): void {
  for (const module of modules.values()) module.namespace = module.topLevel = undefined
}

function run(name: string): Namespace {
  const module = modules.get(name)
  if (!module) {
    if (builtins.has(name)) return builtins.get(name) as Namespace
    throw new Error(`${name} cannot be imported here`)
  }
  if (module.namespace) return module.namespace

  const namespace: Namespace = Object.create(null)
  const publish = (key: string, get: () => unknown): void => {
    Object.defineProperty(namespace, key, { get, enumerable: true })
  }
  const reached: boolean[] = []
  const callSites: CallSite[] = []
  module.namespace = namespace
  module.topLevel = module.body.call(undefined, {
    export(getters) {
      for (const [key, get] of Object.entries(getters)) publish(key, get)
    },
    exportAll(source) {
      const fresh = Object.keys(source).filter(key => key !== 'default' && !(key in namespace))
      for (const key of fresh) publish(key, () => (source as Namespace)[key])
    },
    import: run,
    reach(probe) {
      if (reached[probe]) return
      reached[probe] = true
      send({ op: 'reached', probe })
    },
    calling(number, argument) {
      callSites[number] ??= { site: undefined }
      callingFrom(callSites[number])
      return argument
    },
    meta: { ...module.meta },
  })
  return namespace
}

export async function importModule(file: string): Promise<Namespace> {
  const namespace = run(file)
  await modules.get(file)?.topLevel
  return namespace
}
