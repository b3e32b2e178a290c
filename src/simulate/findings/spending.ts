import { DAY, formatCount, plural } from '../../base/units.ts'
import type { Detector, Findings } from './findings.ts'
import { nameOf, periodOf } from './wording.ts'

/** `unattended-spend`. */
export function spending(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.on('spend', spend => {
        if (spend.class !== 'unattended') return
        const timer = observer.timerOf(spend.cause)
        const from = timer ? `a timer (${periodOf(timer)})` : spend.cause.root.label
        findings.find(
          'unattended-spend',
          spend,
          count => {
            const isRate = count > 1 && findings.durationMs !== DAY
            const rate = isRate ? `, ${formatCount((count * DAY) / findings.durationMs)} a day` : ''
            return `${nameOf(spend.method)} made ${plural(count, 'request')} that nobody asked for${rate}, from ${from}`
          },
          { variant: from },
        )
      })
    },
  }
}
