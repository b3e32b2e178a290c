import { defineConfig } from 'rolldown'
import manifest from './package.json' with { type: 'json' }
import { guestPlugin } from './scripts/guest-plugin.js'
import { noticesPlugin } from './scripts/notices-plugin.js'
import { polyfillPlugin } from './scripts/polyfill-plugin.js'

const isDependency = id => Object.keys(manifest.dependencies).some(name => id === name || id.startsWith(`${name}/`))

export default defineConfig({
  input: { cli: 'src/cli/main.ts' },
  platform: 'node',
  external: isDependency,
  plugins: [guestPlugin(), polyfillPlugin(), noticesPlugin],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: '[name]-[hash].js', comments: false },
})
