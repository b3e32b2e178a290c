#!/usr/bin/env node
import { Command } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { InputError } from '../api/errors.ts'
import { printable } from '../api/text.ts'

const program = new Command('tickover').description(manifest.description).version(manifest.version)

try {
  await program.parseAsync()
} catch (error) {
  if (!(error instanceof InputError)) throw error
  console.error(`tickover: ${printable(error.message)}`)
  process.exitCode = 1
}
