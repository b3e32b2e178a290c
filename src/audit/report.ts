import { SPEND_CLASSES, type SpendClass } from '../kernel/cause.ts'
import type { Note } from '../simulate/report.ts'

/** From best to worst. */
export const VERDICTS = ['never', ...SPEND_CLASSES] as const
export type Verdict = (typeof VERDICTS)[number]

export const isWorse = (one: Verdict, other: Verdict): boolean => VERDICTS.indexOf(one) > VERDICTS.indexOf(other)
export const worse = <V extends Verdict>(one: V, other: V): V => (isWorse(other, one) ? other : one)

export const EFFECT_KINDS = ['spend', 'process', 'host', 'write'] as const
export type EffectKind = (typeof EFFECT_KINDS)[number]

/** What one call does to the world. */
export interface Effect {
  readonly kind: EffectKind
  readonly label: string
  readonly targets: readonly string[]
  /** What had to be assumed. */
  readonly doubt?: string
}

interface PathStep {
  readonly label: string
  /** An absolute path. */
  readonly file: string
  readonly line: number
}

/** One way in which a trigger reaches one effect. */
export interface Path {
  readonly kind: EffectKind
  readonly class: SpendClass
  /** The audit had to assume the worst somewhere. */
  readonly isUnsure: boolean
  /** The steps on one line. */
  readonly text: string
  /** The trigger first and the effect last. */
  readonly steps: readonly PathStep[]
  /** The programs, hosts, files or keys, with `…` for what is not known. */
  readonly targets: readonly string[]
  /** Of the innermost repeating timer, where it is a known number. */
  readonly periodMs?: number
  /** Why the class is worse than the trigger's, or what had to be assumed. */
  readonly reason?: string
}

export interface Reads {
  readonly variables: readonly string[]
  /** Spelled as a path's targets are. */
  readonly files: readonly string[]
}

export interface ModAudit {
  readonly root: string
  readonly spend: Verdict
  /** No path that is sure is as bad as the verdict. */
  readonly isUnsure: boolean
  /** Spending first, and the worst of it first. */
  readonly paths: readonly Path[]
  /** The period of each repeating timer, in words, whether it has an effect or not. */
  readonly timers: readonly string[]
  readonly reads: Reads
}

/** The rule of a note on a plugin, or a part of one, that has no verdict. */
export const NOT_AUDITED = 'not-audited'

export type AuditNote = Omit<Note, 'rule'> & { readonly rule: string }
