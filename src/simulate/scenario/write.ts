// The way back from `read.ts`: a scenario as a file holds it.
import { isRecord } from '../../api/checks.ts'
import { exactDuration } from '../../base/units.ts'
import { Duration } from '../../virtual/schema.ts'
import { Scenario } from './schema.ts'

/** The fields by which valibot's schemas hold one another. */
interface Shape {
  readonly pipe?: readonly Shape[]
  readonly wrapped?: Shape
  readonly getter?: (input: unknown) => Shape
  readonly options?: readonly Shape[]
  readonly item?: Shape
  readonly entries?: Readonly<Record<string, Shape>>
  readonly value?: Shape
}

function written(value: unknown, shape: Shape | undefined): unknown {
  if (!shape) return value
  if (shape === (Duration as Shape)) return typeof value === 'number' ? exactDuration(value) : value
  const inner = shape.pipe?.[0] ?? shape.wrapped ?? shape.getter?.(value)
  if (inner) return written(value, inner)
  if (shape.options) return shape.options.reduce(written, value)
  if (Array.isArray(value)) return value.map(item => written(item, shape.item))
  if (!isRecord(value)) return value
  const fields = Object.entries(value).filter(([, part]) => part !== undefined)
  return Object.fromEntries(fields.map(([key, part]) => [key, written(part, shape.entries?.[key] ?? shape.value)]))
}

/** With each time as text, such as `1m30s`. */
export const writtenScenario = (scenario: Scenario) => written(scenario, Scenario as object) as Record<string, unknown>
