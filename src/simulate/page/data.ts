import type { Finding } from '../report.ts'
import type { Timeline } from '../timeline.ts'

/** All that the page's script knows. */
export interface PageData {
  /** Milliseconds since the epoch. */
  readonly from: number
  readonly tz: string
  readonly durationMs: number
  readonly timeline: Timeline
  readonly findings: readonly Pick<Finding, 'rule' | 'mod' | 'file' | 'line' | 'at'>[]
  /** By `sourceKey`: the place as people should read it, and the text of that line. */
  readonly sources: Readonly<Record<string, { place: string; text: string }>>
}

export const sourceKey = ({ file, line }: { file: string; line?: number | undefined }): string => `${file}:${line}`

// In pixels. The labels, which are markup, line up with the canvas by these.
export const AXIS_HEIGHT = 40
export const ROW_HEIGHT = 30
