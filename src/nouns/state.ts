import type { EngineState, StateAddress, StateSetResult, StateWrite } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import { jsonCopy } from './json-copy.ts'

export interface StateEntry extends StateAddress {
  readonly value: unknown
  readonly version: number
  readonly size: number
}

let latest: { readonly address: StateAddress; readonly text: string } | undefined

/** The form in which `Cause.draw` and `onChange` name an address. One call names the same address several times. */
export function stateKey({ plugin, key, id }: StateAddress): string {
  if (!latest || latest.address.key !== key || latest.address.plugin !== plugin || latest.address.id !== id)
    latest = { address: { plugin, key, id }, text: JSON.stringify([plugin, key, id]) }
  return latest.text
}

/** `$.state`: values that outlive a reload and end with the conversation. */
export class State {
  /** The entries whose latest write had `lasts`. */
  readonly lasting = new Map<string, StateEntry>()
  readonly #entries = new Map<string, StateEntry>()
  readonly #listeners = new Set<(key: string) => void>()
  readonly #sizes = new Map<string, number>()
  /** The engine's values, as they were last read. */
  readonly #ofEngine = new Map<string, { json?: string; version: number }>()
  #version = 0

  readonly methods = {
    'state.get': {
      prepare(e, { cause }) {
        cause.draw?.read(stateKey(e))
        return e
      },
    },
    'state.set': { prepare: (e, call) => this.#prepareWrite(e, call) },
  } satisfies Methods

  readonly handlers = {
    'state.get': e => {
      if (e.plugin === 'engine' && Object.hasOwn(this.engine, e.key))
        return this.#readEngine(e.key as keyof EngineState)
      const entry = this.get(e)
      return { value: entry?.value, version: entry?.version ?? 0 }
    },
    'state.set': e => this.set(e),
  } satisfies Handlers

  /** `engine` gives the values that mods read under that plugin's name. */
  constructor(private readonly engine: { readonly [Key in keyof EngineState]?: () => EngineState[Key] } = {}) {}

  get(address: StateAddress): StateEntry | undefined {
    return this.#entries.get(stateKey(address))
  }

  set({ plugin, key, id, value, ifVersion, lasts }: StateWrite): StateSetResult {
    const address = stateKey({ plugin, key, id })
    const { version: current = 0, size: oldSize = 0 } = this.#entries.get(address) ?? {}
    if (ifVersion !== undefined && ifVersion !== current) return { isSet: false, version: current }
    const size = address.length + (JSON.stringify(value)?.length ?? 0)
    const total = (this.#sizes.get(plugin) ?? 0) + size - oldSize
    if (total > LIMITS.stateSize) throw new Error(`a mod's state may hold ${LIMITS.stateSize} characters of JSON`)
    if (lasts) this.#checkLasting(plugin, address, size - address.length)
    const version = ++this.#version
    this.#sizes.set(plugin, total)
    const entry = { plugin, key, id, value, version, size }
    this.#entries.set(address, entry)
    if (lasts && value !== undefined) this.lasting.set(address, entry)
    else this.lasting.delete(address)
    for (const listener of this.#listeners) listener(address)
    return { isSet: true, version }
  }

  entries(): StateEntry[] {
    return [...this.#entries.values()]
  }

  clear(): void {
    const keys = [...this.#entries.keys()]
    this.#entries.clear()
    this.lasting.clear()
    this.#sizes.clear()
    for (const key of keys) for (const listener of this.#listeners) listener(key)
  }

  /** Gives a way to stop listening. */
  onChange(listener: (key: string) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  #checkLasting(plugin: string, address: string, size: number): void {
    const { lastingValueSize, lastingValues, lastingSize } = LIMITS
    const others = [...this.lasting].filter(([other, entry]) => entry.plugin === plugin && other !== address)
    const total = others.reduce((sum, [other, entry]) => sum + entry.size - other.length, size)
    if (size > lastingValueSize) throw new Error(`a value that lasts may hold ${lastingValueSize} characters of JSON`)
    if (others.length >= lastingValues) throw new Error(`a mod may have ${lastingValues} values that last`)
    if (total > lastingSize) throw new Error(`a mod's values that last may hold ${lastingSize} characters of JSON`)
  }

  #readEngine(key: keyof EngineState): { value: unknown; version: number } {
    const value = this.engine[key]?.()
    const json = JSON.stringify(value)
    const last = this.#ofEngine.get(key) ?? { version: 0 }
    const version = last.json === json ? last.version : last.version + 1
    this.#ofEngine.set(key, { json, version })
    return { value, version }
  }

  #prepareWrite(e: StateWrite, call: Call): StateWrite {
    if (e.plugin !== call.mod.name) throw new Error(`${e.plugin}.${e.key} is for ${e.plugin} alone to write`)
    if (call.cause.draw && call.isInside('ui.render')) throw new Error('state cannot be written while drawing')
    const entry = this.get(e)
    const value = e.value === undefined ? undefined : jsonCopy(e.value, e.lasts ? LIMITS.lastingValueSize : undefined)
    return { ...e, value, ...(entry && { previous: entry.value }) }
  }
}
