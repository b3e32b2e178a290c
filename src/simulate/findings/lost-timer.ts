import { entry } from '../maps.ts'
import { formatDuration, MINUTE } from '../units.ts'
import type { Timer } from '../watch.ts'
import type { Casebook, Reader } from './casebook.ts'
import { periodOf } from './wording.ts'

/** How long a mod has to set its timers again. A one-shot timer shorter than this is a passing effect. */
const GRACE_MS = MINUTE

interface Reload {
  readonly at: number
  readonly before: readonly Timer[]
  readonly after: Timer[]
}

/** A new timer stands for an old one from the same line, else of the same period, else for any. */
const LIKENESSES: ((old: Timer, fresh: Timer) => boolean)[] = [
  (old, fresh) => old.site === fresh.site,
  (old, fresh) => old.repeats === fresh.repeats && old.ms === fresh.ms,
  (old, fresh) => fresh.isFromStart && (fresh.repeats || !old.repeats),
]

function lostIn({ before, after }: Reload): Timer[] {
  let lost = [...before]
  let spare = [...after]
  for (const isLike of LIKENESSES) {
    const heirs = new Set(spare.filter(fresh => lost.some(old => isLike(old, fresh))))
    lost = lost.filter(old => !spare.some(fresh => isLike(old, fresh)))
    spare = spare.filter(fresh => !heirs.has(fresh))
  }
  return lost
}

const onePerSite = (timers: Iterable<Timer>): Timer[] => [...new Map([...timers].map(t => [t.site, t])).values()]

/** `timer-lost-on-reload`: a timer was live at a reload, and the new version set none in its place. */
export function lostTimer(book: Casebook): Reader {
  const reloads = new Map<string, Reload>()

  function judge(reload: Reload, key: string): void {
    reloads.delete(key)
    for (const timer of lostIn(reload)) {
      const what = `The timer (${periodOf(timer)}) that ${timer.setBy} set`
      const wording = () => `${what} ended with the reload at ${formatDuration(reload.at)}, and nothing set it again`
      book.find('timer-lost-on-reload', timer, wording, reload.at)
    }
  }

  return {
    watch(watch) {
      const live = new Map<string, Set<Timer>>()
      /** One-shot timers that another one-shot timer set: a loop, however short each wait. */
      const chained = new WeakSet<Timer>()
      const options = new Map<string, string>()
      const keyOf = (mod: string): string => `${watch.session} ${mod}`

      watch.onTimer('armed', (timer, { cause }) => {
        entry(live, timer.mod, () => new Set()).add(timer)
        if (watch.timerOf(cause)?.site === timer.site) chained.add(timer)
        const reload = reloads.get(keyOf(timer.mod))
        if (!reload) return
        // What the person starts again by hand was lost all the same. What a tick sets, the next tick sets again.
        const isOwnDoing =
          timer.isFromStart || cause.root.class === 'unattended' || book.elapsed <= reload.at + GRACE_MS
        if (isOwnDoing && !reload.after.some(({ site }) => site === timer.site)) reload.after.push(timer)
      })
      watch.onTimer('fired', timer => void (timer.repeats || live.get(timer.mod)?.delete(timer)))
      watch.onTimer('cancelled', timer => void live.get(timer.mod)?.delete(timer))

      let unloaded: Timer[] = []
      watch.on('unload', ({ mod, reason }) => {
        const last = reloads.get(keyOf(mod))
        if (last && book.elapsed > last.at + GRACE_MS) judge(last, keyOf(mod))
        reloads.delete(keyOf(mod))
        const matters = (timer: Timer): boolean => timer.repeats || timer.ms >= GRACE_MS || chained.has(timer)
        unloaded = reason === 'reload' ? onePerSite([...(live.get(mod) ?? [])].filter(matters)) : []
      })
      watch.on('load', ({ mod, isReload }) => {
        const given = JSON.stringify(watch.kernel.mods.find(({ name }) => name === mod)?.seat.options)
        // With other options, what the start sets may rightly differ.
        const before = unloaded.filter(timer => options.get(mod) === given || !timer.isFromStart)
        options.set(mod, given)
        if (isReload) reloads.set(keyOf(mod), { at: book.elapsed, before, after: [] })
      })
    },
    finish: () => reloads.forEach(judge),
  }
}
