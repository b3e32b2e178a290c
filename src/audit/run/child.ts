// The confined process. It is sent one compiled mod, and answers with what the trials found.
import { InputError } from '../../api/errors.ts'
import { simulate } from '../../simulate/index.ts'
import { type Parcel, unpack } from './parcel.ts'
import { runTrials, type TrialsOutcome } from './trials.ts'

export type Answer = { readonly outcome: TrialsOutcome } | { readonly error: string }

async function answer(parcel: Parcel): Promise<Answer> {
  const plugin = unpack(parcel)
  const given = {
    dirs: [plugin.root],
    cwd: plugin.root,
    readPlugin: () => plugin,
    initialValues: () => parcel.initialValues,
  }
  try {
    return {
      outcome: await runTrials(plugin.name, ({ name, isInjected, ...trial }) => simulate({ ...given, ...trial })),
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return { error: error.message }
  }
}

process.once('message', async (parcel: Parcel) => process.send?.(await answer(parcel), () => process.exit()))
