import { expect, test } from 'vitest'
import { isAgentCli } from './agent-cli.ts'

test.each([
  [['claude', '-p', 'hi'], true],
  [['C:\\tools\\claude.exe'], true],
  [['npx', '-y', '@anthropic-ai/claude-code@latest'], true],
  [['sh', '-c', 'cd app && FOO=1 timeout 60 /usr/bin/codex exec'], true],
  [['git', 'log', '--author', 'claude'], false],
  [['sh', '-c', 'ps ax | grep claude'], false],
  [['sh'], false],
  [[], false],
])('%j starts an agent: %s', (argv, verdict) => {
  expect(isAgentCli(argv)).toBe(verdict)
})
