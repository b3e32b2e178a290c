import { toJsonSchema } from '@valibot/to-json-schema'
import { expect, test } from 'vitest'
import { Scenario } from './schema.ts'

// After a change to the schema, `npx vitest run src/simulate/scenario -u` writes the file anew.
test('the published JSON Schema is the one that the reader checks', async () => {
  const schema = toJsonSchema(Scenario, { typeMode: 'input', ignoreActions: ['check'] })
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../schemas/scenario.schema.json')
})
