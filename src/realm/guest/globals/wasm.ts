// `WebAssembly` for a mod that calls `$.wasm.compile`, which is then its only way to compile.
import { type Bytes, fromBinary, toBinary, viewOf } from './bytes.ts'
import { define } from './properties.ts'
import { hasSharedMemory } from './wasm-memory.ts'

type Constructor = (new (...args: unknown[]) => object) & { prototype: object }
type Native = Record<'Module' | 'Memory' | 'Instance' | 'CompileError', Constructor> & {
  validate(bytes: Bytes): boolean
}

// Taken before the global is deleted, and before a mod can replace these.
const native: Native = Reflect.get(globalThis, 'WebAssembly')
const { construct } = Reflect

const refusal = (): TypeError => new TypeError('WebAssembly compiles through $.wasm.compile alone')

/** What a call of `$.wasm.compile` sends: the path as written, or the bytes as they are now. */
export const wasmSourceOf = (source: unknown): object =>
  typeof source === 'string' ? { source } : { base64: btoa(toBinary(source as Bytes)) }

export function compileWasm(answer: unknown): object {
  const bytes = fromBinary(atob((answer as { base64: string }).base64))
  const module = new native.Module(bytes)
  if (hasSharedMemory(bytes)) throw new native.CompileError('a module may not define or import a shared memory')
  return module
}

/** Stands in for a constructor, which its instances then no longer lead to. */
function replace(original: Constructor, make: (...args: unknown[]) => object): object {
  function Replacement(...args: unknown[]): object {
    return make(...args)
  }
  const { length, caller, arguments: _, ...statics } = Object.getOwnPropertyDescriptors(original as object)
  Object.defineProperties(Replacement, statics)
  define(original.prototype, 'constructor', Replacement)
  return Object.freeze(Replacement)
}

export function installWasm(): void {
  if ('WebAssembly' in globalThis) return
  const { compileStreaming, instantiateStreaming, ...kept } = Object.getOwnPropertyDescriptors(native)
  const api = Object.defineProperties({}, kept)
  Object.assign(api, {
    Module: replace(native.Module, () => {
      throw refusal()
    }),
    Memory: replace(native.Memory, descriptor => {
      const { initial, maximum, shared } = descriptor as Record<string, unknown>
      if (shared) throw new TypeError('a mod has no shared memory')
      return construct(native.Memory, [{ __proto__: null, initial, maximum }])
    }),
    compile: () => Promise.reject(refusal()),
    // V8's own would answer from outside the scheduler's loop.
    async instantiate(module: unknown, imports: unknown) {
      if (!(module instanceof native.Module)) throw refusal()
      return new native.Instance(module, imports)
    },
    validate: (bytes: Bytes) => native.validate(bytes) && !hasSharedMemory(viewOf(bytes)),
  })
  define(globalThis, 'WebAssembly', Object.freeze(api))
}
