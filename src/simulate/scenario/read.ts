import { InputError } from '../../base/errors.ts'
import { parseYaml } from '../../base/yaml.ts'
import { readExactText } from '../../plugin/files.ts'
import type { Locate } from './check.ts'
import { Scenario } from './schema.ts'

/** The YAML parser takes about a second for this much. */
const MAX_LENGTH = 2 ** 20

export function parseScenario(text: string, file: string): { scenario: Scenario; locate: Locate } {
  if (text.length > MAX_LENGTH)
    throw new InputError('a scenario may be 1 MiB at most; repeat events with every', { file })
  const { value, locate } = parseYaml(text, file, Scenario)
  return { scenario: value, locate }
}

export const readScenario = (file: string) => parseScenario(readExactText(file), file)
