import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, writeFiles } from '../../test/support/cli.ts'
import { pluginAgents } from './agent-files.ts'
import type { Plugin } from './plugin.ts'

test('agents are read from any folder inside the plugin, and from none outside it', () => {
  const parent = folder()
  writeFiles(parent, { 'mod/..agents/inner.md': 'Help.', 'agents/outer.md': 'Help.' })
  const plugin = { root: path.join(parent, 'mod'), manifest: { agents: ['./..agents', '../agents'] } } as Plugin
  expect(pluginAgents(plugin, expect.unreachable).map(({ name }) => name)).toEqual(['inner'])
})
