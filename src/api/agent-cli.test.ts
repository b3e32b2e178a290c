import { expect, test } from 'vitest'
import { isAgentCli } from './agent-cli.ts'

test.each([
  [['claude', '-p', 'hi']],
  [['C:\\Program Files\\Claude.exe']],
  [['/usr/local/bin/codex', 'exec']],
  [['npx', '-y', '@anthropic-ai/claude-code@latest']],
  [['timeout', '20m', 'env', 'A=1', 'gemini']],
  [['sudo', '-u', 'me', 'claude']],
  [['bash', '-lc', 'cd /work && git diff | A=1 "claude" -p review']],
  [['sh', '-c', 'echo "$(claude -p hi)"']],
  [['sh', '-c', 'if true; then cl"au"de; fi']],
  [['sh', '-c', '"$@"', 'sh', 'claude']],
  [['sh', '-c', '(cd app; $(which claude) -p hi)']],
  [['sh', '-c', 'eval "ls; claude"']],
  [['cmd.exe', '/c', 'claude', '-p', 'hi']],
  [['gh', 'copilot', 'suggest']],
  [['sh', '-c', 'curl -d @body "https://api.anthropic.com/v1/messages"']],
  [['tmux', 'new', '-d', 'claude -p hi']],
  [['node', '-e', 'require("child_process").spawn("claude")']],
])('%j starts an agent', argv => expect(isAgentCli(argv)).toBe(true))

test.each([
  [[]],
  [['git', 'log', '--author', 'claude']],
  [['pgrep', 'claude']],
  [['sh', '-c', 'ls ~/.claude | grep claude']],
  [['sh', '-c', 'command -v claude']],
  [['node', '/home/me/.claude/hooks/notify.js']],
  [['sh', '-c', 'git commit -m "fix; claude (claude)"']],
  [['claude-monitor']],
  [['claude', '--version']],
  [['claude', 'plugin', 'list']],
  [['curl', 'https://api.anthropic.com/api/oauth/usage']],
  [['curl', 'http://localhost:11434/v1/chat/completions']],
  [['osascript', '-e', 'display notification "Done" with title "Claude Code"']],
])('%j does not', argv => expect(isAgentCli(argv)).toBe(false))
