import { entry } from '../../base/maps.ts'
import { formatDuration, MINUTE } from '../../base/units.ts'
import type { Cause, Root } from '../../kernel/cause.ts'
import type { Wait } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { periodOf } from './wording.ts'

/** How long a mod has to set its timers again. A single wait shorter than this is a passing effect. */
const GRACE_MS = MINUTE

interface Reload {
  readonly at: number
  readonly before: readonly Wait[]
  /** The lines on which the versions before set timers as they started. */
  readonly usual: ReadonlySet<string>
  readonly after: Map<string, Wait>
}

/** A new timer stands for an old one of the same line or period. One that the start did not use to set stands for any. */
function lostIn({ before, usual, after }: Reload): Wait[] {
  const extra = [...after.values()].filter(({ site }) => !before.some(old => old.site === site))
  const isHeir = (old: Wait, fresh: Wait): boolean =>
    fresh.ms === old.ms || (fresh.isFromStart && !usual.has(fresh.site))
  return before.filter(old => !after.has(old.site) && !extra.some(fresh => isHeir(old, fresh)))
}

/** `timer-lost-on-reload`: a timer was live at a reload, and the new version set none in its place. */
export function lostTimer(findings: Findings): Detector {
  function judge(reload: Reload): void {
    for (const wait of lostIn(reload)) {
      const what = `The timer (${periodOf(wait)}) that ${wait.setBy} set`
      const wording = () => `${what} ended with the reload at ${formatDuration(reload.at)}, and nothing set it again`
      findings.find('timer-lost-on-reload', wait, wording, { at: reload.at })
    }
  }

  return {
    observe(observer) {
      const reloads = new Map<string, Reload>()
      const live = new Map<string, Map<Wait, Root>>()
      /** The lines on which each piece of work has waited to the end. To wait there again is a loop. */
      const rounds = new WeakMap<Root, Set<string>>()
      const startSites = new Set<string>()
      const options = new Map<string, string>()
      let unloaded: Wait[] = []

      function begin(wait: Wait, { root }: Cause): void {
        entry(live, wait.mod, () => new Map()).set(wait, root)
        if (wait.isFromStart) startSites.add(wait.site)
        const reload = reloads.get(wait.mod)
        // What the person starts again by hand was lost all the same. What a tick sets, the next tick sets again.
        const isInTime =
          reload && (wait.isFromStart || root.class === 'unattended' || findings.elapsed <= reload.at + GRACE_MS)
        if (isInTime) reload.after.set(wait.site, wait)
      }

      observer.onWait(begin, (wait, isCancelled) => {
        const root = live.get(wait.mod)?.get(wait)
        live.get(wait.mod)?.delete(wait)
        if (root && !isCancelled) entry(rounds, root, () => new Set()).add(wait.site)
      })

      observer.on('unload', ({ mod, reason }) => {
        const lasting = [...(live.get(mod) ?? [])]
          // A wait inside a tick is part of that tick, not a schedule of its own.
          .filter(([wait]) => wait.repeats || wait.setBy !== 'tick')
          .filter(([wait, root]) => wait.repeats || wait.ms >= GRACE_MS || rounds.get(root)?.has(wait.site))
        const last = reloads.get(mod)
        const isEarly = last && findings.elapsed <= last.at + GRACE_MS
        if (last && !isEarly) judge(last)
        unloaded = reason === 'reload' ? [...lasting.map(([wait]) => wait), ...(isEarly ? lostIn(last) : [])] : []
        reloads.delete(mod)
        live.delete(mod)
      })
      observer.on('load', ({ mod, isReload }) => {
        const given = JSON.stringify(observer.kernel.mods.find(({ name }) => name === mod)?.slot.options)
        // With other options, what the start sets may rightly differ.
        const before = unloaded.filter(wait => options.get(mod) === given || !wait.isFromStart)
        options.set(mod, given)
        if (isReload) reloads.set(mod, { at: findings.elapsed, before, usual: new Set(startSites), after: new Map() })
      })
      observer.atEnd(() => reloads.forEach(judge))
    },
  }
}
