import type { Fields } from '../../api/methods.ts'
import type { Root } from '../../kernel/cause.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { unansweredText } from '../../nouns/commands.ts'
import type { Detector, Findings } from './findings.ts'

/** `command-unanswered`: the person runs a mod's command, and it reaches the bottom of the chain. */
export function unanswered(findings: Findings): Detector {
  return {
    observe(observer) {
      const registrations = new Map<unknown, TraceRecord<'call'>>()
      /** The commands that are running, until a hook answers or fails. A failure is a finding of its own. */
      const running = new Map<Root, { readonly id: number; readonly name: string }>()

      observer.onCall(['command.register'], call => void registrations.set(call.e.name, call))
      observer.onEvent('dispatch', ['command.run'], ({ id, e, cause }) => {
        running.set(cause.root, { id, name: String(e.command) })
      })
      observer.onHandled('command.run', ({ e, result, cause }) => {
        if ((result?.value as Fields | undefined)?.text !== unansweredText(String(e.value.command)))
          running.delete(cause.root)
      })
      // A hook that is unloaded as it runs never answers, through no fault of its own.
      observer.on('unload', ({ mod }) => {
        running.clear()
        for (const [name, call] of registrations) if (call.mod === mod) registrations.delete(name)
      })
      observer.on(
        'failure',
        ({ cause, event }) => void (cause && event === 'command.run' && running.delete(cause.root)),
      )
      observer.onEvent('dispatched', ['command.run'], ({ id, cause }) => {
        const run = running.get(cause.root)
        const registration = run?.id === id ? registrations.get(run.name) : undefined
        if (run?.id === id) running.delete(cause.root)
        if (!run || !registration) return
        const message = `It registers /${run.name}, and the person who runs it is told that no hook answered`
        findings.find('command-unanswered', registration, () => message)
      })
    },
  }
}
