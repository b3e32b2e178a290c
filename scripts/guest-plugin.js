import { build, rolldown } from 'rolldown'
import { notePackages } from './notices-plugin.js'

const SUFFIX = '?guest'

/** Runs `api/guest-data.ts` at build time and gives its exports as literals, so that no check enters a realm. */
const guestData = {
  name: 'guest-data',
  async load(input) {
    if (!/api[\\/]guest-data\.ts$/.test(input)) return null
    const { output } = await build({ input, platform: 'node', write: false })
    const data = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`)
    return Object.entries(data)
      .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)}`)
      .join('\n')
  },
}

/**
 * `import source from './main.ts?guest'` gives that file and its imports as the text of one expression, whose value is
 * the file's default export. Code that runs inside a realm, or in a page, reaches the host's bundle this way.
 */
export function guestPlugin() {
  return {
    name: 'guest',
    enforce: 'pre',
    async resolveId(source, importer) {
      if (!source.endsWith(SUFFIX)) return null
      const { id } = await this.resolve(source.slice(0, -SUFFIX.length), importer)
      return `\0${id}.guest.js`
    },
    async load(id) {
      const input = id.match(/^\0(.*)\.guest\.js$/)?.[1]
      if (!input) return null
      const bundle = await rolldown({
        input,
        platform: 'browser',
        plugins: [guestData, notePackages],
        transform: { target: 'es2023' },
      })
      const { output } = await bundle.generate({ format: 'iife', name: 'guest', exports: 'default', minify: true })
      await bundle.close()
      return `export default ${JSON.stringify(`(()=>{"use strict";${output[0].code};return guest})()`)}`
    },
  }
}
