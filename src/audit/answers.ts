// A hook can make the model run by what it answers, without any call on `$`.
import { ROWS } from '../api/events/index.ts'
import { hears } from '../api/patterns.ts'
import { isCallable } from '../plugin/ast.ts'
import { shapesIn } from './arguments.ts'
import { PROMPTING_EVENTS } from './flow/engine.ts'
import { type Activation, UNKNOWN } from './flow/values.ts'
import type { Effect } from './report.ts'
import type { Routes } from './routes.ts'
import { classOfEvent, triggerOf } from './triggers.ts'
import type { Arrival } from './walk.ts'

function answerEffect({ node, returned }: Activation, fields: readonly string[]): Effect | undefined {
  // Only the events that stream take a generator.
  if (isCallable(node) && node.generator) return undefined
  const answers = shapesIn(returned)
  const label = fields.find(field => answers.some(answer => answer.fields.get(field)?.values.size))
  if (label) return { kind: 'spend', label, targets: [] }
  const isComputed =
    returned.values.has(UNKNOWN) ||
    answers.some(({ anywhere }) =>
      [...anywhere.values].some(value => typeof value !== 'object' || value.kind !== 'native'),
    )
  const doubt = `its answer is computed, and could hold ${fields.join(' or ')}`
  return isComputed ? { kind: 'spend', label: 'its answer', targets: [], doubt } : undefined
}

export function answerArrivals(routes: Routes): Arrival[] {
  return routes.hooks.flatMap(hook =>
    hook.site.edges.flatMap(({ to }) => {
      const arrival = (effect: Effect, event: string): Arrival => {
        const labels = [triggerOf(hook, routes.owner).label, effect.label]
        const trail = labels.map(label => ({ label, node: to.node, module: to.module }))
        return { effect, trail, class: classOfEvent(event) }
      }
      const answered = PROMPTING_EVENTS.flatMap(event => {
        const effect = hears(hook.pattern, event) && answerEffect(to, ROWS.get(event)?.prompting ?? [])
        return effect ? arrival(effect, event) : []
      })
      const repeats = routes.loadOf(to).steps > 1
      return repeats
        ? [...answered, arrival({ kind: 'spend', label: 'a second next', targets: [] }, 'turn.step')]
        : answered
    }),
  )
}
