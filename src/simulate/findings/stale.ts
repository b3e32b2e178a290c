import { isDeepStrictEqual } from 'node:util'
import { formatDuration } from '../../base/units.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { isStart } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { isBlank } from './values.ts'
import { shortened, times } from './wording.ts'

type SeenCall = TraceRecord<'call'>

/** A value in `$.state` that only the mod's start has written. */
interface StartValue {
  readonly write: SeenCall
  clearedAt?: number
  firstRead?: SeenCall
  reads: number
}

const addressOf = ({ e }: SeenCall): string => `${e.plugin} ${e.key} ${e.id}`

/** `stale-after-clear`: state that is set only at the start is read after `/clear` emptied it, and is not set again. */
export function stale(findings: Findings): Detector {
  function judge({ write, clearedAt, firstRead, reads }: StartValue): void {
    if (clearedAt === undefined || !firstRead) return
    const { key, value } = write.e
    // Where the start only wrote the default, the clear changed nothing.
    const initial = findings.initialValuesOf(write.mod)[key as string]
    if (initial === undefined ? isBlank(value) : isDeepStrictEqual(initial, value)) return
    const where = firstRead.position ? ` (line ${firstRead.position.line})` : ''
    const what = `${shortened(JSON.stringify(key))} is set only at the start, and /clear emptied it at ${formatDuration(clearedAt)}`
    findings.find('stale-after-clear', write, () => `${what}; it was then read ${times(reads)}${where}`, {
      at: clearedAt,
    })
  }

  return {
    observe(observer) {
      /** `undefined` marks a key that other work writes too. */
      const startValues = new Map<string, StartValue | undefined>()

      observer.on('call', call => {
        if (call.method === 'state.get') {
          const startValue = startValues.get(addressOf(call))
          if (startValue?.clearedAt === undefined || (isStart(call.cause) && !call.cause.tick)) return
          startValue.firstRead ??= call
          startValue.reads++
        } else if (call.method === 'state.set') {
          const address = addressOf(call)
          const startValue = startValues.get(address)
          const isRestart = isStart(call.cause) && call.cause.root !== startValue?.write.cause.root
          // The start that follows a reload mends it, but too late for the reads before.
          if (startValue && isRestart) judge(startValue)
          const isOnlyAtStart = startValue
            ? isRestart || (isStart(call.cause) && startValue.clearedAt === undefined)
            : !startValues.has(address)
          startValues.set(address, isOnlyAtStart && isStart(call.cause) ? { write: call, reads: 0 } : undefined)
        }
      })
      observer.on('clear', () => {
        for (const startValue of startValues.values()) if (startValue) startValue.clearedAt ??= findings.elapsed
      })
      observer.atEnd(() => {
        for (const startValue of startValues.values()) if (startValue) judge(startValue)
      })
    },
  }
}
