import { entry } from '../../base/maps.ts'
import { formatDuration, HOUR } from '../../base/units.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { isStart, siteOf, workOf } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { holdsTime, isBlank } from './values.ts'
import { shortened, times } from './wording.ts'

type OpenCall = TraceRecord<'call'>

/** A call or a one-shot timer that some work waits on. */
interface Pause {
  readonly mod: string
  readonly what: string
  readonly site: string
}

interface Candidate {
  readonly write: OpenCall
  /** What the reload cut short. */
  readonly cut: Pause
  readonly at: number
  reads: number
}

const WRITES = ['state.set', 'store.set', 'store.delete']
const READS = ['state.get', 'store.get']

const addressOf = ({ mod, method, e }: OpenCall): string => `${mod} ${method.split('.')[0]} ${e.key} ${e.id}`

/**
 * `stuck-after-reload`: work set a flag and was waiting when a reload ended it. From then on the same trigger reads the
 * flag, nothing resets it, and the call that was cut short is never made again.
 */
export function stuck(findings: Findings): Detector {
  return {
    observe(observer) {
      /** By piece of work, its writes that could be flags. */
      const flags = new WeakMap<object, Map<string, OpenCall>>()
      /** By a call's id, or by the negative of a timer's, since the two are counted apart. */
      const waits = new Map<number, { cut: Pause; flags: Map<string, OpenCall> }>()
      /** Keys that some work has set and then reset. */
      const locks = new Set<string>()
      const candidates = new Map<string, Candidate>()
      const triggerOf = ({ cause }: OpenCall): string => observer.timerOf(cause)?.site ?? cause.root.label

      function judge({ write, cut, at, reads }: Candidate): void {
        // A time may be a lease that runs out, or a note of the last run. Only a lock that outlasts any lease is stuck.
        const isLease =
          holdsTime(write.e.value) && !(locks.has(`${write.mod} ${write.e.key}`) && findings.elapsed - at > HOUR)
        if (reads === 0 || isLease) return
        const key = shortened(JSON.stringify(write.e.key))
        const what = `The reload at ${formatDuration(at)} came during ${cut.what} and left ${key} set`
        findings.find(
          'stuck-after-reload',
          write,
          () => `${what}; it was read ${times(reads)} after that, and the work never resumed`,
          { at },
        )
      }

      function pause(id: number, cut: Pause, cause: Cause): void {
        const set = flags.get(workOf(cause))
        if (set?.size) waits.set(id, { cut, flags: set })
        if (candidates.size === 0) return
        for (const [address, candidate] of candidates) if (candidate.cut.site === cut.site) candidates.delete(address)
      }

      observer.onTimer('armed', ({ id, mod, kind, site, repeats }, { cause }) => {
        if (!repeats) pause(-id, { mod, site, what: kind === 'setTimeout' ? kind : `$.${kind}` }, cause)
      })
      const resume = (id: number): void => void (waits.size > 0 && waits.delete(id))
      for (const phase of ['fired', 'cancelled'] as const) observer.onTimer(phase, ({ id }) => resume(-id))
      observer.onCall(WRITES, call => {
        const { mod, e, cause } = call
        const address = addressOf(call)
        candidates.delete(address)
        if (!isBlank(e.value)) entry(flags, workOf(cause), () => new Map()).set(address, call)
        else if (flags.get(workOf(cause))?.delete(address)) locks.add(`${mod} ${e.key}`)
      })
      observer.onCall(READS, call => {
        const candidate = candidates.size > 0 ? candidates.get(addressOf(call)) : undefined
        if (!candidate) return
        const { write } = candidate
        if (triggerOf(call) === triggerOf(write) || (call.cause.tick && isStart(write.cause))) candidate.reads++
      })
      observer.onCaller(({ mod, method, position }) => {
        if (WRITES.includes(method) || READS.includes(method)) return undefined
        const cut = { mod, what: `$.${method}`, site: siteOf(mod, position) }
        return { onCall: ({ id, cause }) => pause(id, cut, cause), onAnswer: ({ id }) => resume(id) }
      })
      observer.on('unload', ({ mod, reason }) => {
        for (const [id, { cut, flags: set }] of waits) {
          if (cut.mod !== mod) continue
          waits.delete(id)
          if (reason !== 'reload' && reason !== 'disabled') continue
          for (const [address, write] of set) candidates.set(address, { write, cut, at: findings.elapsed, reads: 0 })
        }
      })
      // A clear empties the state, and so ends by luck what was stuck until then.
      observer.on('clear', () => {
        for (const [address, candidate] of candidates) {
          if (candidate.write.method !== 'state.set') continue
          judge(candidate)
          candidates.delete(address)
        }
      })
      observer.atEnd(() => candidates.forEach(judge))
    },
  }
}
