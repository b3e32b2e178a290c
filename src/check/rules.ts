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
  'unknown-field': {
    severity: 'warning',
    description: 'A field is read that the event or the result never has',
    fix: 'Read a field that is there. After tickover types, your editor lists them.',
  },
  'wrong-argument': {
    severity: 'warning',
    description: 'A method of $, or next, is given what it does not take',
    fix: 'Pass what the method takes. After tickover types, your editor shows that.',
  },
  'missing-await': {
    severity: 'warning',
    description: 'A promise is used in place of its value',
    fix: 'Write await before the call.',
  },
  'type-error': {
    severity: 'warning',
    description: 'TypeScript finds an error in a module that loads',
    fix: 'Correct the code or its types. tickover plugin validate lists all that TypeScript says.',
  },
  'above-max-spend': {
    severity: 'error',
    description: 'The mod can spend in a worse class than --max-spend allows',
    fix: 'Spend from a command or a button, or raise --max-spend.',
  },
  clash: {
    severity: 'warning',
    description: 'Installed mods get in the way of each other',
    fix: 'Disable one of them, or tell their authors. A hook that calls next leaves room for the others.',
  },
  'bad-accept': {
    severity: 'warning',
    description: 'A tickover-accept comment is not complete',
    fix: 'Write it as: // tickover-accept RULE: why it is sound here',
  },
} as const satisfies Record<string, Rule>

export type RuleName = keyof typeof RULES
