import { formatPosition } from '../base/errors.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { describeFailure } from '../session/failures.ts'

const MAX_VALUE = 200

function brief(value: unknown): string {
  let text: string
  try {
    text = JSON.stringify(value) ?? 'undefined'
  } catch {
    text = '(not JSON)'
  }
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text
}

function detailOf(record: TraceRecord): string {
  switch (record.type) {
    case 'load':
      return `${record.mod}${record.isReload ? ' (again)' : ''}`
    case 'unload':
      return `${record.mod} (${record.reason})`
    case 'dispatch':
      return `${record.event} ${brief(record.e)}`
    case 'dispatched':
      return `${record.event}${record.error ? ` failed: ${record.error}` : ''}`
    case 'call':
      return `${record.mod} $.${record.method} ${isSecret(record.method) ? '' : brief(record.e)} [${record.cause.root.label}]`
    case 'answered':
      return `${record.mod} $.${record.method} ${record.error ?? (isSecret(record.method) ? '' : brief(record.value))}`
    case 'timer':
      return `${record.mod} ${record.timer.kind}(${record.timer.ms}) #${record.timer.id} ${record.phase}`
    case 'failure':
      return describeFailure(record)
    case 'console':
      return `${record.mod} ${record.level}: ${record.text}`
    case 'spend':
      return `${record.mod} ${record.method} ${record.class}, ${record.isAllowed ? 'allowed' : 'refused'}`
    case 'usage':
      return `${record.mod ?? 'the person'} ${record.purpose} ${record.model} ${brief(record.usage)}`
    case 'notice':
      return record.text
    default:
      return ''
  }
}

/** These can carry a credential that has no telling name or form, so their values are left out whole. */
const isSecret = (method: string): boolean => /^(env|http|settings)\./.test(method)

/** One line of `--debug`. */
export function debugLine(record: TraceRecord, startedAt: number): string {
  const seconds = ((record.time - startedAt) / 1000).toFixed(3).padStart(8)
  const position = record.type === 'call' && record.position ? ` at ${formatPosition(record.position)}` : ''
  return `${seconds} ${record.type.padEnd(10)} ${detailOf(record)}${position}`
}
