import { RULES as RUN_RULES, type Rule } from '../simulate/rules.ts'

/** The rules of a run, and those that need none. */
export const RULES = {
  ...RUN_RULES,
  'load-failed': {
    severity: 'error',
    description: 'The mod does not load',
    fix: 'Correct this first: until the mod loads, none of its hooks run.',
  },
  invalid: {
    severity: 'error',
    description: 'plugin validate refuses the mod, or warns of it',
    fix: 'Correct it, and confirm with tickover plugin validate.',
  },
  'type-error': {
    severity: 'error',
    description: 'The code does not fit the types of the mod API',
    fix: 'Run tickover types, and your editor will show what the API takes and gives here.',
  },
  'above-max-spend': {
    severity: 'error',
    description: 'The mod can spend in a worse class than --max-spend allows',
    fix: 'Spend from a command or a button, or raise --max-spend.',
  },
  'bad-accept': {
    severity: 'warning',
    description: 'A tickover-accept comment is not complete',
    fix: 'Write it as: // tickover-accept RULE: why it is sound here',
  },
} as const satisfies Record<string, Rule>

export type RuleName = keyof typeof RULES
