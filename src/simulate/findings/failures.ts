import type { Failure } from '../../kernel/trace.ts'
import type { Detector, Findings } from './findings.ts'
import { errorOf, periodOf, times } from './wording.ts'

/** The mod called something that works in Claude Code and has nothing beneath it here. That is not its fault. */
const isUnsupported = ({ error }: Failure): boolean => error.message.includes('tickover does not implement')

/** What parsing an empty reply, or reading a field that it lacks, throws. */
const MISREADS = new Set<string | undefined>(['SyntaxError', 'TypeError', 'RangeError'])

/** `tick-throws` and `start-aborted`. Any other failure is a note. */
export function failures(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.on('failure', failure => {
        const { where, event, cause, isCaught } = failure
        const error = errorOf(failure)
        const timer = cause && observer.timerOf(cause)
        const isStart = where === 'hook' && event === 'session.start'
        const doubt = MISREADS.has(failure.error.name) ? 'reply' : undefined
        if (where === 'stopped' || (isCaught && !isStart)) return
        if (isUnsupported(failure)) {
          findings.note('unsupported', failure, error, () => `${error}, so what follows that call was not simulated`)
        } else if (isStart && !isCaught) {
          findings.find(
            'start-aborted',
            failure,
            () => `session.start ended early, and the rest of it never ran: ${error}`,
            { doubt },
          )
        } else if (timer?.mod === failure.mod && (where === 'timer' || where === 'promise')) {
          const wording = (count: number) => `A tick (${periodOf(timer)}) threw ${times(count)}: ${error}`
          findings.find('tick-throws', failure, wording, { at: observer.timeOf(failure) - findings.from, doubt })
        } else {
          const whose = { hook: `Its ${event} hook`, handler: `The .catch of its ${event} hook`, load: 'Loading it' }
          const what = where in whose ? whose[where as keyof typeof whose] : 'Work that nothing awaited'
          findings.note('hook-failed', failure, what, count => `${what} failed ${times(count)}: ${error}`)
        }
      })
    },
  }
}
