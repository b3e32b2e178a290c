import fs from 'node:fs'
import path from 'node:path'
import type { PluginValidateWasmFile } from 'claude-code'
import { InputError, messageOf } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { isFile, isInside } from './files.ts'
import type { WasmUse } from './scan/wasm.ts'

/** Node has it, and its types do not. */
declare const WebAssembly: {
  Module: {
    new (bytes: Uint8Array): object
    imports(module: object): PluginValidateWasmFile['imports']
    exports(module: object): PluginValidateWasmFile['exports']
  }
}

function faultOf(root: string, file: string): string | undefined {
  if (!file.endsWith('.wasm')) return 'is not a .wasm file'
  if (!isFile(file)) return `names no file (looked for ${file})`
  if (!isInside(fs.realpathSync.native(root), fs.realpathSync.native(file))) {
    return "is outside the plugin's folder; copy the file into it"
  }
  return fs.statSync(file).size > LIMITS.wasmBytes ? `is over ${LIMITS.wasmBytes} bytes` : undefined
}

/** As the file is now, under its name in the plugin. Like a module, it comes from the disk in every world. */
export function readWasm(root: string, { spelled, file, position }: WasmUse): { path: string; bytes: Buffer } {
  const fault = faultOf(root, file)
  if (fault) throw new InputError(`"${spelled}" ${fault}`, position)
  return { path: path.relative(root, file).replaceAll(path.sep, '/'), bytes: fs.readFileSync(file) }
}

export const sha256 = (bytes: Uint8Array): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(bytes).digest('hex')

/** What validate says of a binary. */
export function describeWasm(root: string, use: WasmUse): PluginValidateWasmFile {
  const { path, bytes } = readWasm(root, use)
  try {
    const { Module } = WebAssembly
    const module = new Module(bytes)
    const [imports, exports] = [Module.imports(module), Module.exports(module)]
    return { path, size: bytes.length, sha256: sha256(bytes), imports, exports }
  } catch (error) {
    throw new InputError(`"${use.spelled}" does not compile: ${messageOf(error)}`, use.position)
  }
}
