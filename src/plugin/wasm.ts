import fs from 'node:fs'
import { LIMITS } from '../base/limits.ts'
import { isFile, isInside } from './files.ts'
import type { WasmUse } from './scan/wasm.ts'

/** Why the plugin in `root` may not compile a file, if it may not. */
export function wasmFault(root: string, { spelled, file }: WasmUse): string | undefined {
  if (!file.endsWith('.wasm')) return `"${spelled}" is not a .wasm file`
  if (!isFile(file)) return `"${spelled}" names no file (looked for ${file})`
  if (!isInside(fs.realpathSync.native(root), fs.realpathSync.native(file))) {
    return `"${spelled}" is outside the plugin's folder; copy the file into it`
  }
  return fs.statSync(file).size > LIMITS.wasmBytes ? `"${spelled}" is over ${LIMITS.wasmBytes} bytes` : undefined
}

/** As the file is now. Like a module, it comes from the disk in every world. */
export function readWasm(root: string, use: WasmUse): Buffer {
  const fault = wasmFault(root, use)
  if (fault) throw new Error(fault)
  return fs.readFileSync(use.file)
}
