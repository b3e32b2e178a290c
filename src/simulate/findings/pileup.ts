import { entry } from '../../base/maps.ts'
import { formatCount } from '../../base/units.ts'
import type { Cause, Root } from '../../kernel/cause.ts'
import type { Wait } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { periodOf } from './wording.ts'

/** Past this many live timers a mod is stopped. */
const MAX_TIMERS = 10_000
/** So it is past this many repeating timers that one line set at different times, since their ticks multiply. */
const MAX_PILE = 100
/** How often a one-shot timer or a sleep must have come round again to count as a repeating one. */
const ROUNDS = 3

interface Member {
  /** The event from outside, or the tick, that it goes back to. */
  readonly root: Root
  readonly since: number
  readonly rounds: number
}

/** The timers that one line sets. */
interface TimerGroup {
  readonly live: Map<Wait, Member>
  /** The mod has cancelled one, so it knows of them. */
  isTended: boolean
}

/**
 * `timer-pileup`. One event may set many timers from one line, as for a list of things to watch. They pile up when the
 * same event sets another each time that it comes, and nothing ever cancels one.
 */
export function pileup(findings: Findings): Detector {
  return {
    observe(observer) {
      const groups = new Map<string, Map<string, TimerGroup>>()
      const counts = new Map<string, number>()
      const members = new WeakMap<Wait, Member>()
      /** By piece of work and line, the last wait that ran its course. A loop that awaits has no timer to descend from. */
      const ended = new WeakMap<Root, Map<string, Member>>()
      const argsOf = new WeakMap<Root, unknown>()
      const pileOf = (timer: Wait): TimerGroup | undefined => groups.get(timer.mod)?.get(timer.site)

      function report(timer: Wait, count: number, since: number, ending = ''): void {
        const what = `${formatCount(count)} timers (${periodOf(timer)}) that ${timer.setBy} set on this line`
        findings.find('timer-pileup', timer, () => `${what} were live at once${ending}`, { at: since })
      }

      function stop(timer: Wait, { live }: TimerGroup): void {
        report(timer, live.size, findings.elapsed, ', so the mod was stopped')
        groups.delete(timer.mod)
        observer.stopMod(timer.mod, 'its timers piled up')
      }

      function judge(mod: string): void {
        for (const { live, isTended } of groups.get(mod)?.values() ?? []) {
          const firsts = new Map<string, Root>()
          const lasting = [...live].filter(([timer, { rounds }]) => timer.repeats || rounds >= ROUNDS)
          const again = lasting.find(([timer, { root }]) => {
            // `/watch a` and `/watch b` ask for different timers.
            return entry(firsts, JSON.stringify([timer.ms, argsOf.get(root)]), () => root) !== root
          })
          if (again && !isTended) report(again[0], lasting.length, again[1].since)
        }
        groups.delete(mod)
        counts.delete(mod)
      }

      function memberOf({ site }: Wait, cause: Cause): Member {
        const setter = observer.timerOf(cause)
        const before = setter ? (setter.repeats ? undefined : members.get(setter)) : ended.get(cause.root)?.get(site)
        return { root: cause.root, since: before?.since ?? findings.elapsed, rounds: before ? before.rounds + 1 : 0 }
      }

      function arm(timer: Wait, cause: Cause): void {
        const sites = entry(groups, timer.mod, () => new Map())
        const group = entry(sites, timer.site, () => ({ live: new Map(), isTended: false }))
        const member = memberOf(timer, cause)
        members.set(timer, member)
        group.live.set(timer, member)
        counts.set(timer.mod, (counts.get(timer.mod) ?? 0) + 1)
        const [first] = group.live.values()
        const isGrowing = (timer.repeats || member.rounds >= ROUNDS) && first?.since !== member.since
        if ((counts.get(timer.mod) ?? 0) > MAX_TIMERS || (isGrowing && group.live.size > MAX_PILE)) stop(timer, group)
      }

      observer.onEvent('dispatch', ['command.run'], ({ e, cause }) => void argsOf.set(cause.root, e.args))
      observer.onWait(arm, (timer, isCancelled) => {
        const group = pileOf(timer)
        const member = group?.live.get(timer)
        if (!group || !member) return
        group.live.delete(timer)
        counts.set(timer.mod, (counts.get(timer.mod) ?? 1) - 1)
        if (isCancelled) group.isTended = true
        else entry(ended, member.root, () => new Map()).set(timer.site, member)
      })
      observer.on('unload', ({ mod }) => judge(mod))
      observer.atEnd(() => [...groups.keys()].forEach(judge))
    },
  }
}
