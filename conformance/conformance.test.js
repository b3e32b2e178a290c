import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { findCases, runCase } from './lib/cases.mjs'

const cli = [process.execPath, fileURLToPath(new URL('../dist/cli.js', import.meta.url))]

describe.concurrent('conformance', () => {
  for (const found of findCases(import.meta.dirname, [])) {
    test(found.id, async () => {
      expect((await runCase(found, cli)).failure).toBeUndefined()
    })
  }
})
