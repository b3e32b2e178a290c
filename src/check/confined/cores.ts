// Shares the machine's cores among the mods that are being tried at once.
import os from 'node:os'

/** More processes than this would take longer to start than their share of the trials takes to run. */
const CORES = Math.min(os.availableParallelism(), 8)

let busyLanes = 0

/** How many processes one mod may have now. It grows as the other mods end. */
export const shareOfCores = (): number => Math.ceil(CORES / Math.max(busyLanes, 1))

/** Works on as many mods at once as there are cores. They start in order, and their results come in order. */
export async function acrossCores<Mod, Result>(
  mods: readonly Mod[],
  work: (mod: Mod) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  const waiting = [...mods.entries()]
  async function lane(): Promise<void> {
    try {
      for (let next = waiting.shift(); next; next = waiting.shift()) results[next[0]] = await work(next[1])
    } finally {
      // After a throw, nothing more is started.
      waiting.length = 0
      busyLanes--
    }
  }
  const length = Math.min(CORES, mods.length)
  busyLanes += length
  await Promise.all(Array.from({ length }, lane))
  return results
}
