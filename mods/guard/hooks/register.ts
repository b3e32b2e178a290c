import type { EngineInterface, Register } from 'claude-code'
import { activityOf } from './activity.ts'
import { Attention } from './attention.ts'
import { charge, type Guard, judge, modOf } from './judge.ts'
import { save, setVerdict, type Verdict } from './ledger.ts'
import { drawPane, reportsOf, summaryOf } from './report.tsx'
import { watchSpending } from './spending.ts'
import { watchTurns } from './turns.ts'
import { traced, watchMods } from './watching.ts'
import { seatingAdvice } from './words.ts'

const PANE = 'guard'
const CHANGED_AT = { plugin: 'guard', key: 'changedAt' } as const
const USAGE = 'Usage: /guard, or /guard allow|block|reset <mod>'
const OUTCOMES = { allow: 'may spend at any time', block: 'may not spend at all', reset: 'follows the usual rule' }

async function redraw($: EngineInterface): Promise<void> {
  await $.state.set(CHANGED_AT, Date.now()).catch(() => {})
}

async function decide($: EngineInterface, guard: Guard, mod: string, verdict: Verdict | undefined): Promise<void> {
  await setVerdict($, mod, verdict)
  guard.told.clear()
  await redraw($)
}

async function run($: EngineInterface, guard: Guard, args: string, isByMod: boolean): Promise<string> {
  const [word = '', name, extra] = args.trim().split(/\s+/)
  const reports = await reportsOf($)
  if (word === '') {
    await redraw($)
    await $.ui.open({ id: PANE, title: 'What your mods spend', columns: 64 }).catch(() => {})
    const advice = guard.attention.unheardMods.length > 0 ? `\n${seatingAdvice($.plugin.root)}` : ''
    return `${summaryOf(reports)}${advice}`
  }
  if ((word !== 'allow' && word !== 'block' && word !== 'reset') || !name || extra) return USAGE
  if (isByMod) return `Only you can ${word} a mod.`
  const mod = name.replace(/(?<=.)@.*/, '')
  await decide($, guard, mod, word === 'reset' ? undefined : word)
  const isKnown = reports.some(report => report.mod === mod)
  return `${mod} ${OUTCOMES[word]}.${isKnown ? '' : ' No mod of that name has been heard from.'}`
}

export const register: Register = (on, options) => {
  const guard: Guard = { options, attention: new Attention(), told: new Set() }
  const { attention } = guard
  /** By command name. */
  const owners = new Map<string, string>()
  const learn = (command: string, mod: string): void => {
    owners.set(command, mod)
    attention.hasCommand(mod)
    activityOf(mod)
  }

  on('session.start', async ($, e, next) => {
    const description = 'What your mods spend, and which of them may'
    // Without its command it still guards.
    await $.command.register({ name: 'guard', description, argumentHint: '[allow|block|reset <mod>]' }).catch(() => {})
    const answer = traced(guard, await next(e), next.trace)
    // Those registered before the guard was loaded.
    for (const { name, plugin } of await $.command.list().catch(() => [])) {
      if (plugin && plugin !== 'guard' && !name.includes(':') && !owners.has(name)) owners.set(name, plugin)
    }
    for (const mod of owners.values()) attention.hasCommand(mod)
    attention.silences.ended('start')
    return answer
  })

  on('command.register', (_, e, next) => {
    const mod = modOf(next.origin)
    if (mod) learn(e.name, mod)
    return next(e)
  })

  on('command.run', { command: 'guard' }, async ($, e) => ({
    text: await run($, guard, e.args, e.origin?.kind === 'plugin'),
  }))

  on('command.run', async ($, e, next) => {
    const owner = owners.get(e.command)
    const answer = async () => {
      attention.silences.began(e, { commandOf: owner })
      return traced(guard, await next(e).finally(() => attention.silences.ended(e)), next.trace)
    }
    if (e.origin?.kind !== 'plugin') return owner ? attention.act(owner, answer) : answer()
    const mod = modOf(next.origin)
    if (!mod || e.command !== 'compact') return answer()
    const ruling = await judge($, guard, mod, '/compact')
    if (ruling.refusal) return { text: ruling.refusal }
    charge($, ruling, {})
    return answer()
  })

  // This row is written once a command has ended, whoever answered it.
  on('session.append', { door: 'command' }, (_, e, next) => {
    const [block] = e.message.content
    const name = block?.type === 'text' && /^<command-name>\/([^<]+)/.exec(String(block.text))?.[1]
    if (name) attention.commandRan(e.origin.kind === 'plugin' ? undefined : owners.get(name))
    return next(e)
  })

  on('ui.render', { component: 'Pane', requestId: PANE }, async ($, e) => {
    await $.state.get(CHANGED_AT)
    const onVerdict = (mod: string, verdict: Verdict | undefined) => decide($, guard, mod, verdict)
    return drawPane({ ui: $.ui.resolve(e), onVerdict }, await reportsOf($))
  })

  on('session.measure', async ($, e, next) => {
    await redraw($)
    return next(e)
  })

  on('session.end', async ($, e, next) => {
    guard.told.clear()
    await save($)
    return next(e).finally(() => save($))
  })

  watchSpending(on, guard)
  watchTurns(on, guard)
  watchMods(on, guard)
}
