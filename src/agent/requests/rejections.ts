// The 400s that a conversation can recover from. The API tells them apart only by their wording.
import { messageOf } from '../../base/errors.ts'

/** By its `status`, so that an error which a host's own SDK threw counts too. */
export const isBadRequest = (error: unknown): boolean => (error as { status?: unknown } | undefined)?.status === 400

/** A thinking block is signed together with all that precedes it, and some of that has changed. */
export const isStaleThinking = (error: unknown): boolean =>
  isBadRequest(error) && /thinking/.test(messageOf(error)) && /signature|bound to|modified/.test(messageOf(error))

export const isTooLong = (error: unknown): boolean =>
  (error as { status?: unknown } | undefined)?.status === 413 ||
  (isBadRequest(error) && /prompt is too long|exceed context limit/i.test(messageOf(error)))
