import type { TrialSet } from '../trial.ts'
import { comparisons } from './comparisons.ts'
import { conditions } from './conditions.ts'
import { lifecycle } from './lifecycle.ts'
import { programs } from './programs.ts'
import { steered } from './steered.ts'

/** Of trials that show a finding equally well, the first is credited. */
export const TRIAL_SETS: readonly TrialSet[] = [lifecycle, steered, comparisons, conditions, programs]
