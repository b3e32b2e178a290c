// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the source of mods
import { describe, expect, test } from 'vitest'
import { audit, verdicts } from '../../test/support/audit.ts'

describe('processes', () => {
  const tick = code => `START $.clock.every(1000, async () => { ${code} }) })`
  const run = `const run = ($, ...argv) => $.process.run(argv)`
  verdicts('never', [
    tick("await $.process.run(['git', 'log', e.cwd, ...e.rest].filter(Boolean))"),
    tick("await $.process.run(['sh', '-c', `git -C ${e.cwd} status | wc -l`])"),
    tick("await $.process.run(['sh', '-c', ['git fetch', `echo \"(${e.cwd})\" $(date) ${e.cwd}`].join(' && ')])"),
    tick("await $.process.run(['powershell', '-Command', `[Toast]::Show('${e.cwd}')`])"),
    tick("await $.process.run([(await $.env.get('EDITOR')) ?? 'vi', e.cwd])"),
    tick("await $.process.run('git status --short'.split(' '))"),
    tick("await $.process.run(['sh', '-c', options.command || 'make'])"),
    tick("await $.process.run([String(options.bin || 'vercel'), 'ls'])"),
    tick("await $.process.run([await $.env.get('SHELL'), '-c', 'ls'])"),
    tick("await $.process.run([`${e.cwd}/bin/build`, 'claude'])"),
    tick("const git = ['git', '-C', e.cwd]; await $.process.run([...git, e.name])"),
    tick("const argv = ['gh', 'pr']; argv.push(e.name); await $.process.run(argv)"),
  ])
  verdicts('asked', [[`COMMAND await run($, 'claude', '-p') }); ${tick("await run($, 'git', 'status')")}`, run]])
  verdicts('unattended', [
    tick("await $.process.run(['claude', '-p', 'hi'])"),
    tick("await $.process.run([e.isFast ? 'git' : '/opt/bin/' + 'codex'])"),
    tick("await $.process.run(['bash', '-lc', `cd ${e.cwd} && claude -p hi`])"),
    tick("await $.process.run([await $.env.get('SHELL'), '-c', ['ls', 'claude'].join(';')])"),
    tick("await $.env.set('X', 'claude'); await $.process.run([await $.env.get('X')])"),
    tick("await $.process.run(['sh'], { stdin: 'claude -p hi' })"),
    tick("for await (const _ of $.process.spawn({ argv: ['npx', '@anthropic-ai/claude-code'] }));"),
    tick("await $.tool.call({ tool: 'Bash', command: 'claude -p hi' })"),
    tick("await $.tool.call({ tool: 'Agent', prompt: 'hi' })"),
    tick("await $.http.fetch('https://api.anthropic.com/v1/messages', { method: 'POST' })"),
    tick("await $.http.fetch((await $.env.get('BASE_URL')) + '/v1/messages', { method: 'POST' })"),
    tick("const argv = ['-p']; argv.unshift('claude'); await $.process.run(argv)"),
  ])
  verdicts('unattended?', [
    tick("await $.process.run(['sh', '-c', options.command])"),
    tick("await $.process.run([options.bin, '-p', 'hi'])"),
    tick("await $.process.run([atob('Y2xhdWRl')])"),
    tick("await $.process.run(['sh', '-c', await $.fs.read('job.sh')])"),
    tick("await $.process.run(JSON.parse(await $.fs.read('argv.json')))"),
  ])

  test("an option's default and the plugin's own script are looked at", () => {
    const manifest = {
      userConfig: { cli: { type: 'string', title: 'CLI', description: 'What to run', default: 'claude' } },
    }
    expect(audit(tick('await $.process.run([options.cli])'), { manifest }).spend).toBe('unattended')
    const script = tick("await $.process.run(['sh', `${$.plugin.root}/run.sh`])")
    expect(audit(script, { files: { 'run.sh': 'git diff | claude -p review' } }).spend).toBe('unattended')
    expect(audit(script, { files: { 'run.sh': '# not for; claude\ngit diff' } }).spend).toBe('never')
  })
})
