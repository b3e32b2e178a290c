// The whole of dist/cli.js. Node 20 cannot keep compiled code between runs, and compiling is most of a short run, so
// this loads the bundle's files itself, with their bytecode.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { compileOwn } from '../base/bytecode.ts'

const requireOther = createRequire(import.meta.url)
const loaded = new Map<string, { exports: object }>()

/** Code from bytecode cannot call `import()`, so the build makes it call this. */
const importOther = (name: string): Promise<unknown> => import(name)

/** A short run imports these and seldom uses them. */
const DEFERRED = new Set([
  'node:child_process',
  'node:crypto',
  'node:fs/promises',
  'node:timers/promises',
  'node:worker_threads',
])

function deferred(name: string): object {
  let module: Record<PropertyKey, unknown> | undefined
  const get = (_: object, key: PropertyKey): unknown => {
    module ??= requireOther(name)
    return module?.[key]
  }
  return Object.create(new Proxy({}, { get }))
}

export function requireOwn(name: string): unknown {
  if (DEFERRED.has(name)) return deferred(name)
  if (!name.startsWith('./')) return requireOther(name)
  const file = path.join(import.meta.dirname, name)
  let module = loaded.get(file)
  if (!module) {
    module = { exports: {} }
    loaded.set(file, module)
    const source = `(function (exports, require, module, __filename, __dirname, __import) {${fs.readFileSync(file, 'utf8')}\n})`
    const run = compileOwn(source, file).runInThisContext()
    run(module.exports, requireOwn, module, file, import.meta.dirname, importOther)
  }
  return module.exports
}

/** Where a package is installed. `require.resolve` would take milliseconds over its `exports`. */
requireOwn.manifestOf = (name: string): string => {
  const places = (requireOther.resolve.paths(name) ?? []).map(folder => path.join(folder, name, 'package.json'))
  return fs.realpathSync.native(places.find(fs.existsSync) ?? requireOther.resolve(name))
}
