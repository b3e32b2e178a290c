import { formatDuration, SECOND } from '../../base/units.ts'
import type { Root } from '../../kernel/cause.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { END_MS } from '../../session/lifecycle.ts'
import type { Detector, Findings } from './findings.ts'

type Call = TraceRecord<'call'>

const NOTICED_MS = 3 * SECOND

/** Events that the person waits on, and what is held back meanwhile. */
const AWAITED = [
  { event: 'session.start', rule: 'slow-start', held: 'the first prompt' },
  { event: 'ui.render', rule: 'slow-drawing', held: 'the drawing' },
] as const

/** `slow-start`, `slow-drawing` and `slow-end`: a hook awaits a slow call where there is no time for one. */
export function slow(findings: Findings): Detector {
  return {
    observe(observer) {
      /** Of the calls that each event led to, the one that took longest. */
      const longest = new WeakMap<Root, { readonly call: Call; readonly ms: number }>()
      const endings = new Map<number, () => void>()
      const labels = new Set<string>(AWAITED.map(({ event }) => event))

      observer.onAnswer(/./, (call, { time }) => {
        const ms = time - call.time
        if (ms === 0) return
        const { root, tick } = call.cause
        if (tick || call.method === 'ui.ask' || !labels.has(root.label)) return
        if (ms > (longest.get(root)?.ms ?? 0)) longest.set(root, { call, ms })
      })
      for (const { event, rule, held } of AWAITED) {
        observer.onHandled(event, ({ mod, time, since, cause }) => {
          if (time - since < NOTICED_MS) return
          const { call } = longest.get(cause.root) ?? {}
          if (call?.mod !== mod) return
          const message = `Its ${event} hook awaits $.${call.method}, which held back ${held} for ${formatDuration(time - since)}`
          findings.find(rule, call, () => message)
        })
      }
      observer.onEvent('dispatch', ['session.end'], ({ id, cause }) => {
        const cancel = findings.clock.after(END_MS - 1, () => {
          for (const call of observer.openCalls) {
            const isLoaded = observer.kernel.mods.some(({ name }) => name === call.mod)
            if (call.cause.root !== cause.root || call.cause.tick || !isLoaded) continue
            const what = `Its session.end hook still waited on $.${call.method} after ${formatDuration(END_MS)}`
            findings.find(
              'slow-end',
              call,
              () => `${what}, when the session ends without it and the rest is never done`,
            )
          }
        })
        endings.set(id, cancel)
      })
      observer.onEvent('dispatched', ['session.end'], ({ id }) => endings.get(id)?.())
    },
  }
}
