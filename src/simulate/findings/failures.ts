import type { Failure, TraceRecord } from '../../kernel/trace.ts'
import type { Detector, Findings } from './findings.ts'
import { errorOf, periodOf, times } from './wording.ts'

/** The mod called something that works in Claude Code and has nothing beneath it here. That is not its fault. */
const isUnsupported = ({ error }: Failure): boolean => error.message.includes('tickover does not implement')

/** What parsing an empty reply, or reading a field that it lacks, throws. */
const MISREADS = new Set<string | undefined>(['SyntaxError', 'TypeError', 'RangeError'])

/** The virtual world has few files, and the one that the mod wanted may well be on a real machine. */
const isMissingFile = ({ error }: Failure): boolean => /\$\.fs\..*(ENOENT|no such file)/i.test(error.message)

/** The events that a hook can refuse, and how the code of a mod that does so reads. */
const REFUSALS: Readonly<Record<string, RegExp>> = {
  'tool.call': /\bdeny\b/,
  'tool.check': /\bdeny\b/,
  'classic.PreToolUse': /\b(deny|block)\b/,
}

function subjectOf({ where, event }: Failure): string {
  if (where === 'hook') return `Its ${event} hook`
  if (where === 'handler') return `The .catch of its ${event} hook`
  if (where === 'client') return `Its Client ${event}`
  if (where === 'control') return `Its handler of ${event}`
  return where === 'load' ? 'Loading it' : 'Work that nothing awaited'
}

/** `start-aborted`, `tick-throws`, `drawing-refused`, `guard-fails-open` and `hook-failed`. */
export function failures(findings: Findings): Detector {
  /** `handled` is how its hook ended. */
  function isOpenGuard({ mod, where, event = '' }: Failure, handled: TraceRecord<'handled'> | undefined): boolean {
    const refusal = REFUSALS[event]
    return where === 'hook' && refusal !== undefined && handled?.isPassedOn === false && findings.mentions(mod, refusal)
  }

  return {
    observe(observer) {
      let lastGuard: TraceRecord<'handled'> | undefined
      for (const event of Object.keys(REFUSALS)) {
        observer.onHandled(event, handled => {
          lastGuard = handled
        })
      }
      observer.on('failure', failure => {
        const { where, event, cause, code, isCaught } = failure
        const error = errorOf(failure)
        const timer = cause && observer.timerOf(cause)
        const isStart = where === 'hook' && event === 'session.start'
        const doubt = MISREADS.has(failure.error.name) || code === 'refused' ? 'reply' : undefined
        const variant = `${timer ? periodOf(timer) : event} ${error}`
        const facts = { at: observer.timeOf(failure) - findings.from, doubt, variant } as const
        const failed = (count: number) => `${subjectOf(failure)} failed ${times(count)}: ${error}`
        if (where === 'stopped' || (isCaught && !isStart)) return
        if (isUnsupported(failure)) {
          findings.note('unsupported', failure, error, () => `${error}, so what follows that call was not simulated`)
        } else if (isStart && !isCaught) {
          const message = `session.start ended early, and the rest of it never ran: ${error}`
          findings.find('start-aborted', failure, () => message, facts)
        } else if (timer?.mod === failure.mod && (where === 'timer' || where === 'promise')) {
          const wording = (count: number) => `A tick (${periodOf(timer)}) threw ${times(count)}: ${error}`
          findings.find('tick-throws', failure, wording, facts)
        } else if (event === 'ui.render' && code === 'refused') {
          findings.find('drawing-refused', failure, count => `Nothing was drawn, ${times(count)}: ${error}`, facts)
        } else if (isOpenGuard(failure, lastGuard)) {
          const call = `a call of ${lastGuard?.e.value.tool ?? lastGuard?.e.value.tool_name}`
          const wording = (count: number) =>
            `Its ${event} hook failed ${times(count)}, and ${call} went ahead unchecked: ${error}`
          findings.find('guard-fails-open', failure, wording, facts)
        } else if (isCaught || where === 'load' || where === 'limit') {
          findings.note('hook-failed', failure, subjectOf(failure), failed, error)
        } else {
          findings.find('hook-failed', failure, failed, {
            ...facts,
            severity: isMissingFile(failure) ? 'warning' : 'error',
          })
        }
      })
    },
  }
}
