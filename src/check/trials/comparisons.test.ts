import { describe, expect, test } from 'vitest'
import { folder, mod } from '../../../test/support/cli.ts'
import { command, ref, register, start } from '../../../test/support/simulate.ts'
import { readPlugin } from '../../plugin/plugin.ts'
import { simulate } from '../../simulate/index.ts'
import { comparisons } from './comparisons.ts'

const hook = (event, body) => `on('${event}', async ($, e, next) => { ${body}\nreturn next(e) })`
const band = text => `on('ui.render', { component: 'AbovePrompt' }, async ($, e, next) => {
  const text = ${text}; const { Text } = $.ui.resolve(e); return text ? <Text>{text}</Text> : next(e) })`
const MAIN = 'if (e.agentId) return next(e);'

/** The findings of the one trial with that name. `// here` marks the line to blame. */
async function found(body, name) {
  const source = `import { atom, read, update } from 'claude-code'\nexport function register(on) {\n${body}\n}`
  const plugin = readPlugin(mod('probe', source))
  const trials = []
  const subject = {
    plugin,
    audit: { paths: [{ periodMs: 30_000 }] },
    commands: ['/note'],
    commandLines: [],
    toolCalls: [],
    affordableMs: 1e7,
  }
  await comparisons(subject, async trial => void trials.push(trial))
  const { scenario } = trials.find(trial => trial.name === name) ?? { scenario: { for: 1 } }
  const { findings } = await simulate({ ...scenario, dirs: [plugin.root], cwd: folder() })
  return { findings, line: source.split('\n').findIndex(text => text.includes('// here')) + 1 }
}

// Each mod is faulty as `mod(false)` and repaired as `mod(true)`.
const CASES = [
  {
    when: 'saved notes are overwritten',
    trial: '/note and /clear',
    finding: { rule: 'stale-after-clear', severity: 'error' },
    mod: ok => `const notes = atom(${ref('notes')}, [])
      ${start(`${register('note')}; const saved = await $.store.get('notes') ?? []
      await update($, notes, () => saved) // here`)}
      ${command(
        'note',
        `const all = [...${ok ? "await $.store.get('notes') ?? []" : 'await read($, notes)'}, { text: e.args, at: Date.now() }]
      await update($, notes, () => all); await $.store.set('notes', all)`,
      )}`,
  },
  {
    when: 'the band is drawn from state with no fallback',
    trial: 'prompts and /clear',
    finding: { rule: 'stale-after-clear', severity: 'warning' },
    mod: ok => `${start(`await $.state.set(${ref('cwd')}, e.cwd) // here`)}
      ${band(`(await $.state.get(${ref('cwd')})).value ${ok ? '?? await $.session.cwd()' : ''}`)}`,
  },
  {
    when: 'the model is told once',
    trial: 'prompts and /clear',
    finding: { rule: 'stale-after-clear' },
    mod: ok => `let isTold = false // here
      on('prompt.submit', ($, e, next) => { if (isTold) return next(e); isTold = true; return next({ ...e, context: ['Be brief'] }) })
      ${ok ? hook('session.end', 'isTold = false') : ''}`,
  },
  {
    when: 'the id of the session is cached',
    trial: 'prompts and /clear',
    finding: { rule: 'stale-after-clear' },
    mod: ok => `let id; ${start('id = await $.session.id() // here')}
      ${hook('turn.complete', `await $.store.set('last:' + ${ok ? 'await $.session.id()' : 'id'}, true)`)}`,
  },
  {
    when: 'session.end stops a timer at /clear',
    trial: 'prompts and /clear',
    finding: { rule: 'stale-after-clear' },
    mod: ok => `let timer; ${start("timer = $.clock.every(30000, () => $.process.run(['git', 'fetch']))")}
      ${hook('session.end', `if (${ok ? "e.reason !== 'clear'" : true}) timer.cancel() // here`)}`,
  },
  {
    when: 'only a classic hook does the work',
    trial: 'prompts and /clear, on a Team plan',
    finding: { rule: 'classic-only' },
    mod: ok => `${hook('classic.Stop', "$.ui.toast('Finished') // here")}
      ${ok ? hook('turn.complete', "$.ui.toast('Finished')") : ''}`,
  },
  {
    when: 'only a classic hook tells of a wait for permission',
    trial: 'tools, a permission, a subagent and a compaction, on a Team plan',
    finding: { rule: 'classic-only' },
    mod: ok => `${hook('classic.PermissionRequest', "$.ui.toast('Waiting') // here")}
      ${ok ? hook('tool.check', "$.ui.toast('Waiting')") : ''}`,
  },
  {
    when: 'a list is saved from a variable that a reload empties',
    trial: '/note and a reload',
    finding: { rule: 'stored-data-lost', severity: 'error' },
    mod: ok => `let notes = []; ${start(`${register('note')}; ${ok ? "notes = await $.store.get('notes') ?? []" : ''}`)}
      ${command('note', "notes.push(e.args); await $.store.set('notes', notes) // here")}`,
  },
  {
    when: 'a countdown is drawn from a variable',
    trial: 'prompts and a reload',
    finding: { rule: 'blank-after-reload' },
    mod: ok => `let last = 0 // here
      ${start("$.clock.every(30000, () => $.ui.invalidate('ui.render'))")}
      ${hook('turn.complete', `last = Date.now(); await $.state.set(${ref('last')}, last)`)}
      ${band(`(at => at && String(Date.now() - at))(${ok ? `(await $.state.get(${ref('last')})).value` : 'last'})`)}`,
  },
  {
    when: 'a countdown falls back to a placeholder',
    trial: 'prompts and a reload',
    finding: { rule: 'blank-after-reload' },
    mod: ok => `let last = 0 // here
      ${start("$.clock.every(30000, () => $.ui.invalidate('ui.render'))")}
      ${hook('turn.complete', `last = Date.now(); await $.state.set(${ref('last')}, last)`)}
      ${band(`(at => at ? String(Date.now() - at) : 'no turn yet')(${ok ? `(await $.state.get(${ref('last')})).value` : 'last'})`)}`,
  },
  {
    when: 'a failed call leaves a flag set',
    trial: 'a passing failure',
    finding: { rule: 'stuck-after-failure' },
    mod: ok =>
      start(`let isBusy = false
      $.clock.every(30000, async () => { if (isBusy) return; isBusy = true
        try { await $.process.run(['git', 'fetch']); isBusy = false } catch { isBusy = ${!ok} } }) // here`),
  },
  ...['an interrupt', 'an API error'].map(trial => ({
    when: `${trial} leaves the status busy`,
    trial,
    finding: { rule: 'stuck-after-interrupt' },
    mod: ok => `${hook('turn.start', "$.ui.status('working')")}
      ${hook('turn.complete', `if (${ok || "e.reason === 'answer'"}) $.ui.status('ready') // here`)}`,
  })),
  {
    when: 'a subagent resets a count',
    trial: 'a subagent',
    finding: { rule: 'subagent-as-main' },
    mod: ok => `let tools = 0; ${hook('turn.start', `${ok ? MAIN : ''} tools = 0 // here`)}
      ${hook('tool.call', "$.ui.status(++tools + ' tools')")}`,
  },
  {
    when: "a subagent's end is announced",
    trial: 'a subagent',
    finding: { rule: 'subagent-as-main' },
    mod: ok => hook('turn.complete', `${ok ? MAIN : ''} $.ui.toast('Your turn') // here`),
  },
  ...["$.process.run(['afplay', 'done.aiff'])", "$.audio.play({ asset: 'done.wav' })"].map(ring => ({
    when: `a subagent's end is rung by ${ring}`,
    trial: 'a subagent',
    finding: { rule: 'subagent-as-main', message: expect.stringContaining('done.') },
    mod: ok => hook('turn.complete', `${ok ? MAIN : ''} ${ring}.catch(() => {}) // here`),
  })),
  {
    when: "today's date is read once",
    trial: 'midnight',
    finding: { rule: 'stale-after-midnight' },
    mod: ok => `const today = () => new Date().toISOString().slice(0, 10), first = today() // here
      ${hook('turn.complete', `await $.store.set('day:' + ${ok ? 'today()' : 'first'}, { since: new Date().toISOString() })`)}`,
  },
  {
    when: 'a notification is saved as a prompt',
    trial: 'a background task',
    finding: { rule: 'notification-as-prompt' },
    mod: ok =>
      hook('prompt.submit', `if (${!ok || "e.origin.kind === 'composer'"}) await $.store.set('last', e.text) // here`),
  },
  {
    when: 'the offset is read once',
    trial: 'a change of the clocks',
    finding: { rule: 'stale-after-clock-change' },
    mod: ok => `const offset = () => new Date().getTimezoneOffset() * 60000, first = offset() // here
      ${start(`$.clock.every(60000, () => $.ui.status(new Date(Date.now() - ${ok ? 'offset()' : 'first'}).toISOString().slice(11, 16)))`)}`,
  },
]

describe.each(CASES)('$finding.rule when $when', ({ trial, finding, mod }) => {
  test('is found on its line', async () => {
    const { findings, line } = await found(mod(false), trial)
    expect(findings).toMatchObject([{ ...finding, line }])
  })

  test('is not found once repaired', async () => expect((await found(mod(true), trial)).findings).toEqual([]))
})

test.each(['prompts and /clear', 'prompts and a reload', 'an interrupt', 'a subagent'])(
  'counts that reset, carry on or include subagents on purpose pass %s',
  async trial => {
    const body = `let total = 0; const turns = atom(${ref('turns')}, 0)
      ${hook('turn.complete', "await update($, turns, n => n + 1); $.ui.status(await read($, turns) + ' here, ' + ++total + ' in all')")}
      ${band("total + ' turns'")}`
    expect((await found(body, trial)).findings).toEqual([])
  },
)
