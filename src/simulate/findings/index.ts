import { failures } from './failures.ts'
import type { Detector, Findings } from './findings.ts'
import { lostTimer } from './lost-timer.ts'
import { lostWrite } from './lost-write.ts'
import { overlap } from './overlap.ts'
import { pileup } from './pileup.ts'
import { promptLoop } from './prompt-loop.ts'
import { runaway } from './runaway.ts'
import { spending } from './spending.ts'
import { stale } from './stale.ts'
import { storeGrowth } from './store-growth.ts'
import { stuck } from './stuck.ts'

const DETECTORS = [failures, spending, overlap, storeGrowth, lostWrite, lostTimer, stuck, stale]
/** These may stop a mod, so they come last, when the others have read the record that made them do it. */
const GUARDS = [pileup, promptLoop, runaway]

export const detectorsFor = (findings: Findings): Detector[] =>
  [...DETECTORS, ...GUARDS].map(detector => detector(findings))
