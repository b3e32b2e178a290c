// The runs of all live sessions. Each session writes only its own key, so none can lose another's write.
import type { EngineInterface } from 'claude-code'

const PREFIX = 'session:'

interface Listing {
  readonly headline: string
  readonly folder: string
  /** A session that has not renewed its listing by then is dead. */
  readonly expiresAt: number
}

function isListing(value: unknown): value is Listing {
  const { headline, folder, expiresAt } = Object(value)
  return typeof headline === 'string' && typeof folder === 'string' && typeof expiresAt === 'number'
}

export async function publish($: EngineInterface, listing: Listing): Promise<void> {
  await $.store.set(PREFIX + (await $.session.id()), listing)
}

export async function withdraw($: EngineInterface, sessionId?: string): Promise<void> {
  await $.store.delete(PREFIX + (sessionId ?? (await $.session.id())))
}

/** Lists the live sessions and removes the dead ones from the store. */
export async function sweep($: EngineInterface, now: number): Promise<(Listing & { sessionId: string })[]> {
  const live = []
  for (const key of await $.store.keys()) {
    if (!key.startsWith(PREFIX)) continue
    const listing = await $.store.get(key)
    if (isListing(listing) && listing.expiresAt >= now) live.push({ ...listing, sessionId: key.slice(PREFIX.length) })
    else await $.store.delete(key)
  }
  return live
}
