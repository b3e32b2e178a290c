import { either, number, objectWith, oneOf, string } from './checks.ts'

const processChunk = objectWith({ stream: oneOf('stdout', 'stderr'), text: string })
const stepChunk = either(
  objectWith({ kind: oneOf('text', 'thinking'), index: number, text: string }),
  objectWith({ kind: oneOf('tool'), index: number, id: string, name: string }),
  objectWith({ kind: oneOf('input'), index: number, json: string }),
  objectWith({ kind: oneOf('stop', 'engine') }),
)

/** Why a chunk that a generator hook yielded is refused. */
export function checkChunk(event: string, chunk: unknown): string | undefined {
  if (event === 'process.spawn')
    return processChunk.fits(chunk) ? undefined : `yielded a chunk that is not ${processChunk.name}`
  return event !== 'turn.step' || stepChunk.fits(chunk) ? undefined : 'yielded something that is not a TurnStepChunk'
}
