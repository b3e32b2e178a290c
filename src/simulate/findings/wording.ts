import { METHODS } from '../../api/methods.ts'
import { formatCount, formatDuration } from '../../base/units.ts'
import type { Failure } from '../../kernel/trace.ts'
import type { Timer } from '../observer.ts'

const MAX_QUOTED = 200

export const shortened = (text: string): string => (text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text)

export const errorOf = ({ error: { name, message } }: Failure): string =>
  shortened(name ? `${name}: ${message}` : message)

export const times = (count: number): string => (count === 1 ? 'once' : `${formatCount(count)} times`)

export const periodOf = ({ repeats, ms }: Pick<Timer, 'repeats' | 'ms'>): string =>
  `${repeats ? 'every' : 'after'} ${formatDuration(ms)}`

/** What spent: a call, or a hook that made a turn go on. */
export const nameOf = (method: string): string => (method in METHODS ? `$.${method}` : `A ${method} hook`)
