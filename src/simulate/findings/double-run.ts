import type { Detector, Findings } from './findings.ts'

/** `tool-run-twice`: a hook calls `next` again for a tool call that has already worked. */
export function doubleRun(findings: Findings): Detector {
  return {
    observe(observer) {
      const running = new Map<number, { readonly useId: unknown; readonly input: string }>()
      /** By tool use, the input with which it last worked. A retry after a failure, or with another input, is meant. */
      const worked = new Map<unknown, string>()
      const repeated = new Set<unknown>()
      const heard = new Set<string>()

      observer.onEvent('dispatch', ['tool.run'], ({ id, e }) => {
        const run = { useId: e.tool_use_id, input: JSON.stringify(e) }
        if (worked.get(run.useId) === run.input) repeated.add(run.useId)
        running.set(id, run)
      })
      observer.onEvent('dispatched', ['tool.run'], ({ id, value, error }) => {
        const run = running.get(id)
        if (!run || !running.delete(id)) return
        const { deny, isError } = Object(value)
        if (error === undefined && deny === undefined && !isError) worked.set(run.useId, run.input)
      })
      observer.onHandled('tool.call', handled => {
        const { tool, tool_use_id } = handled.e.value
        const use = `${handled.mod} ${tool_use_id}`
        // A mod beneath the one to blame hears the call twice.
        const isBeneath = heard.has(use)
        heard.add(use)
        if (isBeneath || !repeated.delete(tool_use_id)) return
        const message = `Its tool.call hook called next again after ${tool} had worked, so the tool ran twice`
        findings.find('tool-run-twice', observer.placeOf(handled), () => message)
      })
    },
  }
}
