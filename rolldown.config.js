import fs from 'node:fs'
import { defineConfig } from 'rolldown'
import manifest from './package.json' with { type: 'json' }
import { guestPlugin } from './scripts/guest-plugin.js'
import { noticesPlugin } from './scripts/notices-plugin.js'
import { polyfillPlugin } from './scripts/polyfill-plugin.js'

const isDependency = id => Object.keys(manifest.dependencies).some(name => id === name || id.startsWith(`${name}/`))

const libraryTypes = {
  name: 'library-types',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'index.d.ts', source: fs.readFileSync('src/library/api.d.ts', 'utf8') })
  },
}

export default defineConfig({
  input: { cli: 'src/cli/main.ts', index: 'src/index.ts', 'engine-process': 'src/library/engine-process.ts' },
  platform: 'node',
  external: isDependency,
  plugins: [guestPlugin(), polyfillPlugin(), noticesPlugin, libraryTypes],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name]-[hash].js', comments: false },
})
