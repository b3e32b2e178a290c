import type { Clock } from '../kernel/loop/clock.ts'
import { type Model, ModelError } from './model.ts'

type Environment = Readonly<Record<string, string | undefined>>

/** The Anthropic API, if the environment has a key or a token. The SDK is loaded by the first request. */
export function apiModel(env: Environment): Model | undefined {
  const apiKey = env.ANTHROPIC_API_KEY?.trim() || null
  const authToken = apiKey ? null : env.ANTHROPIC_AUTH_TOKEN?.trim() || null
  const baseURL = env.ANTHROPIC_BASE_URL?.trim() || null
  if (!apiKey && !authToken) return undefined
  let loaded: Promise<Model> | undefined
  return {
    canDeferTools: true,
    usesHttp: true,
    async send(request, options) {
      if (baseURL && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
        throw new ModelError('ANTHROPIC_BASE_URL must be an address such as https://api.anthropic.com', null, 'unknown')
      }
      loaded ??= import('./model-sdk.ts').then(({ SdkModel }) => new SdkModel({ apiKey, authToken, baseURL }))
      return (await loaded).send(request, options)
    },
  }
}

interface Choice {
  readonly scriptFile: string | undefined
  readonly env: Environment
  readonly clock: Clock
}

/** A script plays only when it is named. */
export async function chooseModel({ scriptFile, env, clock }: Choice): Promise<Model | undefined> {
  if (scriptFile === undefined) return apiModel(env)
  const { modelFromFile } = await import('./model-script-file.ts')
  return modelFromFile(scriptFile, clock)
}
