import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../test/support/cli.ts'
import { openSession } from '../../test/support/session.ts'
import { ROWS } from '../api/events/index.ts'

/** The code of a session. */
const sources = fs
  .readdirSync(path.join(ROOT, 'src'), { recursive: true })
  .filter(file => /^(agent|kernel|mcp|nouns|session|ui)[\\/].*(?<!\.test)\.ts$/.test(file))
  .map(file => fs.readFileSync(path.join(ROOT, 'src', file), 'utf8'))
const raising = sources.filter(text => /\b(raise\w*|dispatchCall)(<.*>)?\(/.test(text)).join('\n')

/** As a value, and not as the key of a table or a type. */
const isRaised = name => new RegExp(`(?<!\\[)'(classic\\.)?${name.replace('classic.', '')}'(?!:)`).test(raising)

test('an event is marked live exactly where a session raises it, or answers the call that does', async () => {
  const { kernel } = (await openSession([])).session
  const isLive = (name, { params }) => isRaised(name) || (!!params && !!kernel.handlerOf(name))
  const mismarked = [...ROWS].filter(([name, row]) => row.trigger && isLive(name, row) !== (row.support === 'live'))
  expect(mismarked.map(([name]) => name)).toEqual([])
})
