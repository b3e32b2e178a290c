import path from 'node:path'
import { pathToFileURL } from 'node:url'
import vm from 'node:vm'
import { compileOwn } from '../base/bytecode.ts'
import { debugging } from '../base/debugging.ts'
import { formatPosition, InputError, type Position } from '../base/errors.ts'
import type { CompiledModule, Program, Usage } from '../plugin/program.ts'
import { createContext } from './contexts.ts'
import { running } from './frames.ts'
import type { Guest, Setup } from './guest/main.ts'
import bootstrap from './guest/main.ts?guest'
import type { ModuleBody } from './guest/modules.ts'
import { hostFunctions } from './host-functions.ts'
import type { Extension, Frame, GuestMessage, HostMessage } from './protocol.ts'

export interface RealmOptions {
  readonly name: string
  readonly root: string
  /** Guest code, each from a `?guest` import whose default export is an `Extension`. */
  readonly extensions?: readonly string[]
  /** `Date` and randomness follow the kernel's clock and this seed. */
  readonly virtual?: { readonly seed: number }
  /** Note where every call on `$` was made, not only timers and spending. Without probes it costs microseconds a call. */
  readonly sites?: 'all'
  /** Compile each module once for all realms. V8 never frees such code, so this is not for modules that reload. */
  readonly sharesCode?: boolean
  /** Watch for changes to its built-in objects, so that it can be `reset`. */
  readonly isReusable?: boolean
}

/** What precedes a module's code in a shared script. Coverage offsets include it. */
export const SHARED_PREFIX = '(function(__module){'

const SITE = /^(.+):(\d+):(\d+)$/
const FRAME = /(?<=^ {4}at .*? \()(.+:\d+:\d+)(?=\)$)/gm

/** Running any script runs the context's microtasks to their end. */
const drainMicrotasks = new vm.Script('')
const engineScripts = new Map<string, vm.Script>()
const moduleScripts = new WeakMap<CompiledModule, vm.Script>()

function evaluate<T>(source: string, context: vm.Context): T {
  const script = engineScripts.get(source) ?? compileOwn(source, 'tickover')
  engineScripts.set(source, script)
  return script.runInContext(context)
}

/** One mod's JavaScript world: its own globals and microtask queue, reached only by messages. */
export class Realm {
  /** That of the latest program. */
  usage: Usage | undefined
  #inside: { readonly context: vm.Context; readonly guest: Guest } | undefined
  readonly #sharesCode: boolean
  readonly #modules = new Map<string, CompiledModule>()
  readonly #positions = new Map<string, Position>()

  constructor({ name, root, extensions = [], virtual, sites, sharesCode = false, isReusable = false }: RealmOptions) {
    this.#sharesCode = sharesCode
    const context = createContext({
      microtaskMode: 'afterEvaluate',
      // The guest keeps WebAssembly's compiler to itself.
      codeGeneration: { strings: false, wasm: true },
    })
    const boot = evaluate<(setup: Setup) => Guest>(bootstrap, context)
    // Mixed with the name, or two mods would draw the same ids.
    const seed =
      virtual && [...name].reduce((mixed, letter) => Math.imul(mixed, 31) + letter.charCodeAt(0), virtual.seed)
    const host = hostFunctions(context)
    const guest = boot({ name, root, running, host, seed, notesAllSites: sites === 'all', isReusable })
    for (const source of extensions) guest.extend(evaluate<Extension>(source, context))
    this.#inside = { context, guest }
  }

  get context(): vm.Context {
    return this.#open.context
  }

  /** Lets go of all that the mod holds. Its sites can still be located. */
  close(): void {
    this.#inside = undefined
  }

  /** Makes it as it was before any module ran, at a small part of the cost of a new one. Says whether it could. */
  reset(): boolean {
    return this.#open.guest.reset()
  }

  /** After a `reset`, makes room for another program. */
  empty(): void {
    this.#open.guest.empty()
    this.#modules.clear()
    this.#positions.clear()
  }

  /** Makes a program's modules importable. None of them runs yet. */
  add(program: Program): void {
    this.usage = program.usage
    if (program.usage.compilesWasm) this.#open.guest.installWasm()
    for (const source of program.usage.inlineHooks) this.#open.guest.noteInlineHook(source)
    for (const module of program.modules) {
      const { file } = module
      this.#modules.set(file, module)
      this.#open.guest.define(
        file,
        this.#compile(module),
        pathToFileURL(file).href,
        path.dirname(file),
        path.basename(file),
      )
    }
    debugging.pauseFirst()
  }

  /** Takes its places from a program with the same code, whose source differs in types or spacing alone. */
  relocate(program: Program): void {
    for (const module of program.modules) this.#modules.set(module.file, module)
    this.#positions.clear()
  }

  /** Runs the mod until it has nothing left to do. Gives what it wrote meanwhile, or nothing if the realm is broken. */
  deliver(message: HostMessage, frame: Frame, now: number): GuestMessage[] | undefined {
    running.frame = frame
    running.now = now
    try {
      const { guest, context } = this.#open
      guest.receive(message)
      // Always: no promise hook tells of the job that resolving with a thenable queues.
      drainMicrotasks.runInContext(context)
      return guest.takeMessages()
    } catch {
      return undefined
    } finally {
      running.frame = undefined
    }
  }

  /** Where a site in compiled code lies in the source. */
  locate(site: string | undefined): Position | undefined {
    if (site === undefined) return undefined
    const known = this.#positions.get(site)
    if (known) return known
    const [, file = '', line, column] = SITE.exec(site) ?? []
    const position = this.#modules.get(file)?.locate(Number(line), Number(column))
    if (position) this.#positions.set(site, position)
    return position
  }

  /** A guest's stack in terms of the source, and its innermost place. */
  locateStack(stack: string): { stack: string; position: Position | undefined } {
    let position: Position | undefined
    const located = stack.replace(FRAME, site => {
      const found = this.locate(site)
      position ??= found
      return found ? formatPosition(found) : site
    })
    return { stack: located, position }
  }

  get #open(): { readonly context: vm.Context; readonly guest: Guest } {
    if (!this.#inside) throw new Error('the realm is closed')
    return this.#inside
  }

  #compile(module: CompiledModule): ModuleBody {
    const { code, file: filename } = module
    try {
      if (!this.#sharesCode) {
        return vm.compileFunction(code, ['__module'], { filename, parsingContext: this.context }) as ModuleBody
      }
      const script =
        moduleScripts.get(module) ??
        new vm.Script(`${SHARED_PREFIX}${code}\n})`, { filename, columnOffset: -SHARED_PREFIX.length })
      moduleScripts.set(module, script)
      return script.runInContext(this.context)
    } catch (error) {
      throw new InputError(`Node ${process.versions.node} cannot run this: ${(error as Error).message}`, {
        file: filename,
      })
    }
  }
}
