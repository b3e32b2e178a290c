import type { ModStore } from '../world.ts'

/** Raise it only with a migration from every earlier format, and a test of each. */
const FORMAT = 1

type StoredEntry = [key: string, version: number, value: unknown]

export class DamagedStore extends Error {}

/** One entry a line. A list, since an object would put keys that look like numbers first. */
export function formatStore({ version, entries }: ModStore): string {
  const rows = [...entries].map(([key, entry]) => `\n[${JSON.stringify(key)},${entry.version},${entry.json}]`)
  return `{"format":${FORMAT},"version":${version},"entries":[${rows.join(',')}\n]}\n`
}

const isRow = (row: unknown): row is StoredEntry =>
  Array.isArray(row) && row.length === 3 && typeof row[0] === 'string' && Number.isInteger(row[1])

export function parseStore(text: string, file: string): ModStore {
  let stored: { format?: unknown; version?: unknown; entries?: unknown } | null
  try {
    stored = JSON.parse(text)
  } catch (error) {
    throw new DamagedStore((error as Error).message)
  }
  const { format, version, entries } = stored ?? {}
  if (typeof format === 'number' && format > FORMAT) {
    throw new Error(`${file} is in format ${format}, from a newer tickover; upgrade to open it`)
  }
  if (format !== FORMAT || typeof version !== 'number' || !Array.isArray(entries) || !entries.every(isRow)) {
    throw new DamagedStore('it is not in the form of a store')
  }
  return {
    version,
    entries: new Map(entries.map(([key, at, value]) => [key, { json: JSON.stringify(value), version: at }])),
  }
}
