import path from 'node:path'
import { rolldown } from 'rolldown'
import { notePackages } from './notices-plugin.js'

const SUFFIX = '?polyfill'

// core-js patches the built-ins, which a realm has frozen. With these three files replaced, it hands its work over.
const CORE_JS = {
  export:
    'const definitions = []; module.exports = Object.assign((...args) => definitions.push(args), { definitions })',
  'make-built-in': 'module.exports = value => value',
  // It assigns these three methods to the map, which fails unless they are its own.
  'shared-store': 'exports.state = new (class extends WeakMap { get = super.get; has = super.has; set = super.set })()',
}

async function functionBody(input) {
  const load = id => CORE_JS[id.match(/core-js[\\/]internals[\\/](.*)\.js$/)?.[1]]
  const plugins = [{ name: 'core-js', load }, notePackages]
  const bundle = await rolldown({ input, platform: 'browser', plugins, transform: { target: 'es2023' } })
  const { output } = await bundle.generate({ format: 'iife', name: 'polyfill', exports: 'default', minify: true })
  await bundle.close()
  return `"use strict";${output[0].code};return polyfill`
}

/**
 * `import read from './temporal.ts?polyfill'` gives a function that returns that file and its imports as the body of a
 * function. The text is a file of its own in dist, so a run that needs no polyfill reads none. `inline` is for tests.
 */
export function polyfillPlugin({ inline = false } = {}) {
  return {
    name: 'polyfill',
    enforce: 'pre',
    async resolveId(source, importer) {
      if (!source.endsWith(SUFFIX)) return null
      const { id } = await this.resolve(source.slice(0, -SUFFIX.length), importer)
      return `\0${id}.polyfill.js`
    },
    async load(id) {
      const input = id.match(/^\0(.*)\.polyfill\.js$/)?.[1]
      if (!input) return null
      const source = await functionBody(input)
      if (inline) return `export default () => ${JSON.stringify(source)}`
      const fileName = `polyfills/${path.parse(input).name}.txt`
      this.emitFile({ type: 'asset', fileName, source })
      return `import { readFileSync } from 'node:fs'
        export default () => readFileSync(new URL(${JSON.stringify(fileName)}, import.meta.url), 'utf8')`
    },
  }
}
