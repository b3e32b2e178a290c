// The confined process. It is sent one compiled mod and then scenarios, one at a time, and answers each with its report.
import { InputError } from '../../base/errors.ts'
import { type Report, type SimulateOptions, simulateWithTimeline } from '../../simulate/index.ts'
import type { Timeline } from '../../simulate/timeline.ts'
import { deserializePlugin, type SerializedPlugin } from './serialize.ts'

export type Job = Omit<SimulateOptions, 'dirs' | 'cwd' | 'readPlugin' | 'locate' | 'onProgress'>

export interface Outcome {
  readonly report: Report
  readonly timeline: Timeline
}

export type Answer = Outcome | Pick<InputError, 'reason' | 'position'>

// The time limit is the parent's to keep, so nothing else would end a run that outlived it.
process.on('disconnect', () => process.exit(1))
if (!process.connected) process.exit(1)

process.once('message', (serialized: SerializedPlugin) => {
  const plugin = deserializePlugin(serialized)
  const given = {
    dirs: [plugin.root],
    cwd: plugin.root,
    readPlugin: () => plugin,
  }
  process.on('message', async (job: Job) => {
    const answer: Answer = await simulateWithTimeline({ ...job, ...given }).catch(error => {
      if (!(error instanceof InputError)) throw error
      return { reason: error.reason, position: error.position }
    })
    process.send?.(answer)
  })
})
