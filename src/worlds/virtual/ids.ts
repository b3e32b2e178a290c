import { createHash } from 'node:crypto'

/** Version 4 UUIDs that are the same for the same seed. */
export function seededIds(seed: number): () => string {
  let count = 0
  return () => {
    const hex = createHash('sha256').update(`${seed} ${count++}`).digest('hex')
    return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')
  }
}
