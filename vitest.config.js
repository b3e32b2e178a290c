import { defineConfig } from 'vitest/config'
import { guestPlugin } from './scripts/guest-plugin.js'
import { polyfillPlugin } from './scripts/polyfill-plugin.js'

export default defineConfig({
  plugins: [guestPlugin(), polyfillPlugin({ inline: true })],
  test: {
    include: ['src/**/*.test.{ts,tsx}', 'test/**/*.test.ts', 'conformance/*.test.js'],
    exclude: ['test/fixtures/**', 'test/mods/**'],
    testTimeout: 90_000,
    maxConcurrency: 2,
  },
})
