import type { Tool } from '@anthropic-ai/sdk/resources/messages'
import { isRecord } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'

/** The API refuses these at the top of a tool's schema, and with them the whole request. */
const COMBINATORS = { allOf: 'all', anyOf: 'at least one', oneOf: 'exactly one' } as const

/** Follows a `$ref` to the schema's own definitions, as generators write the members of a union. */
function resolved(branch: unknown, root: Fields): Fields {
  if (!isRecord(branch)) return {}
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(branch.$ref)) ?? []
  return { ...Object(root[section])[name], ...branch }
}

/** Each property of any of the schemas. One that they describe differently may fit any of those. */
function mergedProperties(schemas: readonly Fields[]): Fields {
  const variants = new Map<string, Map<string, unknown>>()
  for (const [name, schema] of schemas.flatMap(({ properties }) => Object.entries(Object(properties))))
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(schema), schema))
  const either = (all: unknown[]): unknown => (all.length === 1 ? all[0] : { anyOf: all })
  return Object.fromEntries([...variants].map(([name, all]) => [name, either([...all.values()])]))
}

/** The tool with one object as its schema. What that cannot say is told in the description. */
export function validTool(tool: Tool): Tool {
  const given: Fields = Object(tool.input_schema)
  const { allOf, anyOf, oneOf, ...schema } = given
  const rules = Object.entries(COMBINATORS).filter(([key]) => given[key] !== undefined)
  if (rules.length === 0) return { ...tool, input_schema: { ...schema, type: 'object' } }

  const branchesOf = (...lists: unknown[]): Fields[] => lists.flat().map(branch => resolved(branch, given))
  const properties = { ...mergedProperties(branchesOf(allOf, anyOf, oneOf)), ...Object(schema.properties) }
  const required = [...new Set([schema, ...branchesOf(allOf)].flatMap(each => (each.required as string[]) ?? []))]
  const told = rules.map(([key, many]) => `The input must fit ${many} of these schemas: ${JSON.stringify(given[key])}`)
  return {
    ...tool,
    description: [tool.description, ...told].filter(Boolean).join('\n\n'),
    input_schema: { ...schema, type: 'object', properties, ...(required.length > 0 && { required }) },
  }
}
