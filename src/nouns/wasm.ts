import path from 'node:path'
import type { WasmCompileInput } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Methods } from '../kernel/events.ts'
import { readWasm } from '../plugin/wasm.ts'

/** The chain settles on the bytes. The caller's realm compiles them. */
export const WASM_METHODS = {
  'wasm.compile': {
    prepare({ source, base64 }: WasmCompileInput & { source?: string }, { mod, position }) {
      if (source === undefined) {
        if (Buffer.byteLength(base64, 'base64') > LIMITS.wasmBytes) throw new Error(`over ${LIMITS.wasmBytes} bytes`)
        return { base64 }
      }
      const { plugin } = mod.slot
      const named = plugin?.scan.wasm.filter(use => use.spelled === source) ?? []
      // Two files may spell different binaries the same way.
      const use = named.find(({ file }) => file === path.resolve(position?.file ?? '', '..', source)) ?? named[0]
      if (!plugin || !use) throw new Error(`"${source}" is not written in a call; a path must be a string literal`)
      const binary = readWasm(plugin.root, use)
      return { path: binary.path, base64: binary.bytes.toString('base64') }
    },
    // Not a handler, since a test compiles too.
    send: (e, _, proceed) => proceed(e, ({ base64 }) => ({ base64 })),
  },
} satisfies Methods
