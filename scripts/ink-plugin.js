import path from 'node:path'
import { build } from 'rolldown'
import { notePackages } from './notices-plugin.js'
import { stringWidthPlugin } from './string-width-plugin.js'

const FILE = 'ink.mjs'

/** Makes a bundle import Ink from the file that `inkPlugin` writes. */
export const inkImportPlugin = {
  name: 'ink-import',
  resolveId: id => (id.endsWith('/ink-parts.ts') ? { id: `./${FILE}`, external: true } : null),
}

/**
 * Ink, React and Yoga as one file, which loads in a third of the time of their hundreds. It is a module of its own
 * because Yoga awaits at its top level.
 */
export const inkPlugin = {
  ...inkImportPlugin,
  renderChunk: code => code.replaceAll(`import("./${FILE}")`, `__import("./${FILE}")`),
  async generateBundle() {
    const { output } = await build({
      input: path.resolve('src/paint/ink-parts.ts'),
      platform: 'node',
      write: false,
      plugins: [
        notePackages,
        stringWidthPlugin,
        { name: 'no-devtools', load: id => (/ink.build.devtools\.js$/.test(id) ? '' : null) },
      ],
      treeshake: { moduleSideEffects: false },
      // Given `fetch`, Yoga would load Node's HTTP client to read its own data URL.
      transform: { define: { 'process.env.NODE_ENV': '"production"', fetch: 'undefined' } },
      output: { minify: true, comments: false, codeSplitting: false },
    })
    this.emitFile({ type: 'asset', fileName: FILE, source: output[0].code })
  },
}
