import type { TrialSet } from '../trial.ts'
import { comparisons } from './comparisons.ts'
import { conditions } from './conditions.ts'
import { lifecycle } from './lifecycle.ts'
import { programs } from './programs.ts'
import { steered } from './steered.ts'

/** A finding is credited to the first trial that shows it at its worst, so the plainest come first. */
export const TRIAL_SETS: readonly TrialSet[] = [lifecycle, steered, comparisons, conditions, programs]
