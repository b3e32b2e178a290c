import type { Fields } from '../../api/methods.ts'
import { formatCount, formatDuration, MINUTE, SECOND } from '../../base/units.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { programOf } from '../../worlds/virtual/processes.ts'
import { siteOf } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { shortened } from './wording.ts'

type Call = TraceRecord<'call'>

/** A reminder that comes every half hour is meant to repeat, and a poller at an ordinary pace need not slow down. */
const TOASTS = { inARow: 10, apartMs: 5 * MINUTE }
const RETRIES = { inARow: 30, apartMs: 15 * SECOND }

const ANNOUNCEMENTS = ['ui.toast', 'ui.notify', 'ui.log']
export const NETWORK_PROGRAMS = ['gh', 'glab', 'curl', 'wget', 'ssh', 'aws', 'gcloud', 'az', 'kubectl', 'vercel']
const LOCAL_ADDRESS = /\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/

/** Runs of like calls from one line, each soon after the last. */
class Streaks {
  readonly #bySite = new Map<string, { count: number; readonly since: number; lastAt: number; readonly what: string }>()

  constructor(private readonly rule: { readonly inARow: number; readonly apartMs: number }) {}

  /** Gives the streak, once it is long enough. */
  add({ mod, position, time }: Call, what: string): { readonly count: number; readonly since: number } | undefined {
    const site = siteOf(mod, position)
    const last = this.#bySite.get(site)
    const goesOn = last?.what === what && time - last.lastAt <= this.rule.apartMs
    const streak = goesOn ? last : { count: 0, since: time, lastAt: time, what }
    streak.count++
    streak.lastAt = time
    this.#bySite.set(site, streak)
    return streak.count >= this.rule.inARow ? streak : undefined
  }

  end({ mod, position }: Call): void {
    this.#bySite.delete(siteOf(mod, position))
  }
}

/** `repeated-toast`: a timer tells the person the same thing again and again. */
export function repeatedToast(findings: Findings): Detector {
  return {
    observe(observer) {
      const streaks = new Streaks(TOASTS)
      observer.onCall(ANNOUNCEMENTS, call => {
        const { method, e, cause, time } = call
        // A toast with a key takes the place of the last, and a debug line is not shown.
        if (!cause.tick || e.key !== undefined || e.to === 'debug') return
        // A one-shot timer that each turn or command sets answers the person, and does not nag.
        if (!observer.timerOf(cause)?.repeats && cause.classFor(call.mod) !== 'unattended') return
        const { count, since } = streaks.add(call, String(e.text)) ?? {}
        if (!count || since === undefined) return
        const wording = () =>
          `$.${method} said ${shortened(JSON.stringify(e.text))} ${formatCount(count)} times in ${formatDuration(time - since)}`
        findings.find('repeated-toast', call, wording, {
          at: since - findings.from,
          doubt: 'reply',
          variant: String(e.text),
        })
      })
    },
  }
}

/** The host or program, where a call goes out to the network. */
function serviceOf({ method, e }: Call): string | undefined {
  const target = method === 'http.fetch' ? String(e.url) : [e.argv].flat().join(' ')
  if (LOCAL_ADDRESS.test(target)) return undefined
  if (method === 'http.fetch') return URL.canParse(target) ? new URL(target).host : undefined
  return NETWORK_PROGRAMS.find(program => program === programOf([e.argv].flat().map(String)))
}

/** `no-backoff`: a call to the network keeps failing, and is made again within seconds for as long as it does. */
export function noBackoff(findings: Findings): Detector {
  return {
    observe(observer) {
      const streaks = new Streaks(RETRIES)
      observer.onAnswer(['http.fetch', 'process.run'], (call, { value, error }) => {
        const { ok, exitCode } = (value ?? {}) as Fields
        if (error === undefined && (ok || exitCode === 0)) return streaks.end(call)
        const service = serviceOf(call)
        const { count, since } = (service && streaks.add(call, service)) || {}
        if (!count || since === undefined || call.time === since) return
        const wording = () =>
          `It tried ${service} ${formatCount(count)} times in ${formatDuration(call.time - since)}, and did not slow down though every try failed`
        findings.find('no-backoff', call, wording, { at: since - findings.from, variant: service })
      })
    },
  }
}
