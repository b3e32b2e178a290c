import type { TrialSet } from '../trial.ts'
import { lifecycle } from './lifecycle.ts'

/** A finding is credited to the first trial that shows it at its worst, so the plainest come first. */
export const TRIAL_SETS: readonly TrialSet[] = [lifecycle]
