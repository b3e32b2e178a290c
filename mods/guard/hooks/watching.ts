// Hooks that only listen: for timers, and for what the person does.
import type { On } from 'claude-code'
import { activityOf, type Link, note, noteHook } from './activity.ts'
import { type Guard, modOf } from './judge.ts'
import { formatPeriod } from './words.ts'

/** Learns from `next.trace` which mods are further in, and how their hooks fared. */
export function traced<T>({ attention }: Guard, answer: T, trace: readonly Link[]): T {
  for (const link of trace) {
    if (!modOf(link)) continue
    attention.isInside(link.plugin)
    noteHook(link)
  }
  return answer
}

export function watchMods(on: On, guard: Guard): void {
  const { attention } = guard

  on('plugin.register', (_, e, next) => {
    attention.isInside(e.name)
    if (modOf({ plugin: e.name, tier: e.tier })) activityOf(e.name)
    return next(e)
  })

  on('session.state', (_, e, next) => {
    attention.silences.setBusy(e.status !== 'idle')
    return next(e)
  })

  // Each of these is answered when its time is up.
  on('clock.every', async (_, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const name = `every ${formatPeriod(e.ms)}`
    attention.periodBegan(mod, e.ms)
    note(mod, 'timers', name, 0)
    const answer = await next(e)
    attention.ticked(mod, e.ms)
    note(mod, 'timers', name)
    return answer
  })

  on('clock.after', async (_, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const cause = attention.causeOf(mod)
    const answer = await next(e)
    attention.fired(mod, cause, e.ms)
    note(mod, 'timers', 'once')
    return answer
  })

  on('clock.sleep', async (_, e, next) => {
    const mod = modOf(next.origin)
    if (!mod) return next(e)
    const cause = attention.causeOf(mod)
    const answer = await next(e)
    attention.fired(mod, cause, e.ms)
    return answer
  })

  // Without a matcher on `plugin`, a hook hears only its own mod's controls.
  on('ui.press', { plugin: /./ }, (_, e, next) => attention.act(e.plugin, () => next(e)))
  on('ui.select', { plugin: /./ }, (_, e, next) => attention.act(e.plugin, () => next(e)))
  on('ui.input', { plugin: /./ }, (_, e, next) => attention.act(e.plugin, () => next(e)))

  on('prompt.change', (_, e, next) => (modOf(next.origin) ? next(e) : attention.turnEvent(() => next(e))))
  on('classic.SessionStart', async (_, e, next) => traced(guard, await next(e), next.trace))
  on('classic.Stop', async (_, e, next) => traced(guard, await next(e), next.trace))
}
