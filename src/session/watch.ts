import { once } from 'node:events'
import path from 'node:path'

/** Long enough for an editor's write-then-rename, short enough to feel immediate. */
const QUIET_MS = 40

const MOD_FILE = /\.(?:[cm]?[jt]sx?|wasm)$|(?:^|[\\/])(?:plugin|hooks)\.json$/
const SKIPPED_FOLDERS = new Set(['node_modules', '.git'])

/** Calls back with a mod's folder after a save in it. Resolves, once it is watching, to a way to stop. */
export async function watchMods(
  dirs: readonly string[],
  onSave: (dir: string) => void,
  onError: (error: unknown) => void,
): Promise<() => Promise<unknown>> {
  const { watch } = await import('chokidar')
  const stops = dirs.map(async dir => {
    let timeout: NodeJS.Timeout | undefined
    const watcher = watch(dir, {
      ignoreInitial: true,
      ignored: (file, stats) =>
        SKIPPED_FOLDERS.has(path.basename(file)) || (stats?.isFile() === true && !MOD_FILE.test(file)),
    })
    watcher.on('error', onError).on('all', event => {
      if (event.endsWith('Dir')) return
      clearTimeout(timeout)
      timeout = setTimeout(onSave, QUIET_MS, dir)
    })
    await once(watcher, 'ready').catch(() => {})
    return () => {
      clearTimeout(timeout)
      return watcher.close()
    }
  })
  const ready = await Promise.all(stops)
  return () => Promise.all(ready.map(stop => stop()))
}
