import type { Fields } from '../../api/methods.ts'
import type { Detector, Findings } from './findings.ts'
import { times } from './wording.ts'

/** To refuse one of these late keeps its result from the model, which may be the whole aim. */
const READING_TOOLS = /^(Read|Grep|Glob|WebFetch|WebSearch|mcp__.*)$/

/** `deny-after-next`: a hook refuses a tool call that it has already passed on. */
export function lateDenial(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.onHandled('tool.call', handled => {
        const { e, result, isPassedOn, beneath } = handled
        if (!isPassedOn || !result || result === beneath || READING_TOOLS.test(String(e.value.tool))) return
        const { deny, isError } = (beneath?.value ?? {}) as Fields
        if ((result.value as Fields).deny === undefined || deny !== undefined || isError) return
        findings.find(
          'deny-after-next',
          observer.placeOf(handled),
          count =>
            `It refused a call of ${e.value.tool} that it had already passed to next, so the tool ran ${times(count)} all the same`,
        )
      })
    },
  }
}
