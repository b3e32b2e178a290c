import fs from 'node:fs'
import path from 'node:path'
import { defineConfig } from 'rolldown'
import manifest from './package.json' with { type: 'json' }
import { firstCallPlugin } from './scripts/first-call-plugin.js'
import { guestPlugin } from './scripts/guest-plugin.js'
import { inkImportPlugin, inkPlugin } from './scripts/ink-plugin.js'
import { noticesPlugin } from './scripts/notices-plugin.js'
import { plainExportsPlugin } from './scripts/plain-exports-plugin.js'
import { polyfillPlugin } from './scripts/polyfill-plugin.js'
import { stringWidthPlugin } from './scripts/string-width-plugin.js'

const isDependency = id => Object.keys(manifest.dependencies).some(name => id === name || id.startsWith(`${name}/`))
// Their JavaScript is bundled, since loading it takes longer than parsing a mod. So their versions are pinned.
const isExternal = id => isDependency(id) && !id.startsWith('oxc-')

const oxcAddons = {
  name: 'oxc-addons',
  transform(code, id) {
    const name = id.match(/node_modules[\\/](oxc-\w+)[\\/]/)?.[1]
    if (!name) return null
    // The addon is found from where the package is installed.
    return code
      .replaceAll(/\brequire(?=\(|\.resolve| = )/g, 'requireAddon')
      .replace('createRequire(import.meta.url)', `createRequire(require.manifestOf('${name}'))`)
  },
}

const launchable = {
  name: 'launchable',
  renderChunk: code =>
    code.replaceAll(/\bimport\((?="([^"]+)"\))/g, (call, id) => (isExternal(id) ? '__import(' : call)),
  generateBundle() {
    const emit = (fileName, source) => this.emitFile({ type: 'asset', fileName, source })
    emit('package.json', '{ "type": "commonjs" }\n')
    emit('index.d.mts', fs.readFileSync('src/library/api.d.ts', 'utf8'))
  },
}

const absent = {
  name: 'absent',
  resolveId: id => (/^oxc-|\/paint\/index\.ts$/.test(id) ? path.resolve('src/check/confined/absent.ts') : null),
}

// V8 keeps a source in ASCII at half the size, and reads it sooner.
const ascii = { compress: false, mangle: false, codegen: { asciiOnly: true, removeWhitespace: false } }
const base = { platform: 'node', external: isExternal }
const output = { dir: 'dist', comments: false }

// CommonJS, split by command: Node starts it sooner than modules, and it can be loaded from bytecode.
const program = {
  ...base,
  input: { main: 'src/cli/main.ts', engine: 'src/library/engine-process.ts' },
  plugins: [
    guestPlugin(),
    polyfillPlugin(),
    inkPlugin,
    noticesPlugin,
    firstCallPlugin,
    stringWidthPlugin,
    oxcAddons,
    launchable,
    plainExportsPlugin,
  ],
  output: {
    ...output,
    format: 'cjs',
    topLevelVar: true,
    minify: ascii,
    cleanDir: true,
    chunkFileNames: '[name]-[hash].js',
  },
}

const launcher = (entryFileNames, target) => ({
  ...base,
  input: 'src/cli/launch.ts',
  output: {
    ...output,
    format: 'cjs',
    entryFileNames,
    banner: '#!/usr/bin/env node',
    footer: `requireOwn('./${target}')`,
  },
})

const library = {
  ...base,
  input: 'src/index.ts',
  plugins: [inkImportPlugin],
  output: { ...output, entryFileNames: 'index.mjs', chunkFileNames: 'library-[hash].mjs' },
}

// The process that runs trials may read no node_modules and load no addon, so it is a bundle of its own.
const trialProcess = {
  ...base,
  input: 'src/check/confined/child.ts',
  external: id => id !== 'yaml' && isExternal(id),
  treeshake: { moduleSideEffects: 'no-external' },
  plugins: [guestPlugin(), polyfillPlugin(), absent],
  output: { ...output, entryFileNames: 'trial-process.mjs', codeSplitting: false },
}

export default defineConfig([
  program,
  launcher('cli.js', 'main.js'),
  launcher('engine-process.js', 'engine.js'),
  library,
  trialProcess,
])
