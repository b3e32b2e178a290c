import path from 'node:path'
import { build } from 'rolldown'
import { notePackages } from './notices-plugin.js'
import { stringWidthPlugin } from './string-width-plugin.js'

const FILE = './ink.js'
const PARTS = path.resolve('src/paint/ink-parts.ts')
const IMPORT = `import("${FILE}")`

/** Makes a bundle take Ink from the file that `inkPlugin` writes, whose `ready` gives the parts. */
export const inkImportPlugin = {
  name: 'ink-import',
  resolveId: id => (id.endsWith('/ink-parts.ts') ? { id: FILE, external: true } : null),
  renderChunk: code => code.replaceAll(IMPORT, `${IMPORT}.then(file => file.default.ready)`),
}

/** Only CommonJS loads from bytecode, and it cannot await at its top level. Ink does so for its devtools alone. */
const withoutAwait = {
  name: 'without-await',
  transform(code, id) {
    if (id === PARTS)
      return `${code}\nimport { loading } from 'yoga-layout'\nexport const ready = loading.then(() => exports)`
    if (/ink.build.reconciler\.js$/.test(id))
      return code.replace(/await (import\('.\/devtools.js'\)|loadPackageJson\(\))/g, 'undefined')
    if (!/yoga-layout.dist.src.index\.js$/.test(id)) return null
    const loading = 'export const loading = loadYoga().then(made => Object.assign(Yoga, wrapAssembly(made)))'
    return code.replace('wrapAssembly(await loadYoga())', `{}\n${loading}`)
  },
}

/** Ink, React and Yoga as one file, which loads in a fraction of the time of their hundreds. */
export const inkPlugin = {
  ...inkImportPlugin,
  renderChunk: code => code.replaceAll(IMPORT, `require("${FILE}").ready`),
  async generateBundle() {
    const { output } = await build({
      input: PARTS,
      platform: 'node',
      write: false,
      plugins: [notePackages, stringWidthPlugin, withoutAwait],
      treeshake: { moduleSideEffects: false },
      // Given `fetch`, Yoga would load Node's HTTP client to read its own data URL.
      transform: { define: { 'process.env.NODE_ENV': '"production"', fetch: 'undefined' } },
      output: { format: 'cjs', minify: true, comments: false, codeSplitting: false },
    })
    this.emitFile({ type: 'asset', fileName: path.basename(FILE), source: output[0].code })
  },
}
