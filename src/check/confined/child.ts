// The confined process. It is sent compiled mods and then scenarios, one at a time, and answers each with its report.
import { InputError } from '../../base/errors.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { type Report, type SimulateOptions, simulateWithTimeline } from '../../simulate/index.ts'
import type { Timeline } from '../../simulate/timeline.ts'
import { deserializePlugin, type SerializedPlugin } from './serialize.ts'

export interface Job extends Omit<SimulateOptions, 'dirs' | 'cwd' | 'readPlugin' | 'locate' | 'onProgress'> {
  /** The folders of the mods to run. Unset, all. */
  readonly dirs?: readonly string[]
}

export interface Outcome {
  readonly report: Report
  readonly timeline: Timeline
}

export type Answer = Outcome | Pick<InputError, 'reason' | 'position'>

// The time limit is the parent's to keep, so nothing else would end a run that outlived it.
process.on('disconnect', () => process.exit(1))
if (!process.connected) process.exit(1)

process.once('message', (serialized: SerializedPlugin[]) => {
  const plugins = new Map(serialized.map(one => [one.plugin.root, deserializePlugin(one)]))
  const dirs = [...plugins.keys()]
  const given = { cwd: dirs[0], readPlugin: (dir: string) => plugins.get(dir) as Plugin }
  process.on('message', async (job: Job) => {
    const answer: Answer = await simulateWithTimeline({ dirs, ...job, ...given }).catch(error => {
      if (!(error instanceof InputError)) throw error
      return { reason: error.reason, position: error.position }
    })
    process.send?.(answer)
  })
})
