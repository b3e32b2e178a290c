import fs from 'node:fs'
import path from 'node:path'
import { defineConfig } from 'rolldown'
import manifest from './package.json' with { type: 'json' }
import { guestPlugin } from './scripts/guest-plugin.js'
import { noticesPlugin } from './scripts/notices-plugin.js'
import { polyfillPlugin } from './scripts/polyfill-plugin.js'

const isDependency = id => Object.keys(manifest.dependencies).some(name => id === name || id.startsWith(`${name}/`))

const absentPlugin = {
  name: 'absent',
  resolveId: id => (/^oxc-|\/paint\/index\.ts$/.test(id) ? path.resolve('src/audit/run/absent.ts') : null),
}

const libraryTypes = {
  name: 'library-types',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'index.d.ts', source: fs.readFileSync('src/library/api.d.ts', 'utf8') })
  },
}

// `audit --run` may read no node_modules and load no addon, so its process is a bundle of its own.
const auditProcess = {
  input: 'src/audit/run/child.ts',
  platform: 'node',
  external: id => isDependency(id) && !id.startsWith('oxc-'),
  treeshake: { moduleSideEffects: 'no-external' },
  plugins: [guestPlugin(), polyfillPlugin(), absentPlugin],
  output: { dir: 'dist', entryFileNames: 'audit-process.js', codeSplitting: false, comments: false },
}

const main = {
  input: { cli: 'src/cli/main.ts', index: 'src/index.ts', 'engine-process': 'src/library/engine-process.ts' },
  platform: 'node',
  external: isDependency,
  plugins: [guestPlugin(), polyfillPlugin(), noticesPlugin, libraryTypes],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name]-[hash].js', comments: false },
}

export default defineConfig([main, auditProcess])
