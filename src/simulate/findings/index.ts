import { doubleRun } from './double-run.ts'
import { lostDrawing, needlessRedraws } from './drawing.ts'
import { failures } from './failures.ts'
import type { Detector, Findings } from './findings.ts'
import { garbledText } from './garbled.ts'
import { lateDenial } from './late-denial.ts'
import { lostTimer } from './lost-timer.ts'
import { lostWrite } from './lost-write.ts'
import { overlap } from './overlap.ts'
import { pileup } from './pileup.ts'
import { brokenCache, lateSpend } from './prompt-cache.ts'
import { promptLoop } from './prompt-loop.ts'
import { noBackoff, repeatedToast } from './repeats.ts'
import { runaway } from './runaway.ts'
import { shellSyntax } from './shell-syntax.ts'
import { slow } from './slow.ts'
import { spending } from './spending.ts'
import { storeGrowth } from './store-growth.ts'
import { stuck } from './stuck.ts'
import { tilde } from './tilde.ts'
import { unanswered } from './unanswered.ts'

const DETECTORS = [
  failures,
  spending,
  overlap,
  storeGrowth,
  lostWrite,
  lostTimer,
  stuck,
  unanswered,
  lateDenial,
  doubleRun,
  garbledText,
  lostDrawing,
  tilde,
  shellSyntax,
  brokenCache,
  lateSpend,
  slow,
  needlessRedraws,
  repeatedToast,
  noBackoff,
]
/** These may stop a mod, so they come last, when the others have read the record that made them do it. */
const GUARDS = [pileup, promptLoop, runaway]

export const detectorsFor = (findings: Findings): Detector[] =>
  [...DETECTORS, ...GUARDS].map(detector => detector(findings))
