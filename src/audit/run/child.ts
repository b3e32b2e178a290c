// The confined process. It is sent one compiled mod, and answers with what the trials found.
import { InputError } from '../../base/errors.ts'
import { simulate } from '../../simulate/index.ts'
import { deserializePlugin, type SerializedPlugin } from './serialize.ts'
import { runTrials, type TrialsOutcome } from './trials.ts'

export interface ChildMessage {
  readonly outcome?: TrialsOutcome
  /** Why the trials did not reach their end. */
  readonly error?: string
}

const send = (answer: ChildMessage): Promise<void> => new Promise(resolve => process.send?.(answer, () => resolve()))

// The time limit is the parent's to keep, so nothing else would end a run that outlived it.
process.on('disconnect', () => process.exit(1))
if (!process.connected) process.exit(1)

process.once('message', async (serialized: SerializedPlugin) => {
  const plugin = deserializePlugin(serialized)
  const given = {
    dirs: [plugin.root],
    cwd: plugin.root,
    readPlugin: () => plugin,
    initialValues: () => serialized.initialValues,
  }
  try {
    await runTrials(
      plugin.name,
      ({ name, notedRules, ...trial }) => simulate({ ...given, ...trial }),
      outcome => send({ outcome }),
    )
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    await send({ error: error.message })
  }
  process.exit()
})
