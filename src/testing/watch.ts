import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import path from 'node:path'
import { watch } from 'chokidar'
import { InputError, messageOf } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { isInside } from '../plugin/files.ts'
import { TEST_NAME, type TestFile } from './discover.ts'
import { type RunOptions, runTests } from './run.ts'

/** An editor's save is often several writes. */
const QUIET_MS = 60
const UNWATCHED = new Set(['node_modules', '.git', '__snapshots__'])

/** Runs the tests, and then for ever those that a saved file can affect. */
export async function watchTests(
  targets: readonly string[],
  find: () => TestFile[],
  options: RunOptions,
): Promise<void> {
  const inputs = new Map<string, ReadonlySet<string>>()
  const changed = new Set<string>()
  const outputs = [options.coverageDir, options.outputFile].flatMap(output => (output ? path.resolve(output) : []))
  const ignored = (file: string): boolean =>
    UNWATCHED.has(path.basename(file)) || outputs.some(output => isInside(output, file))

  const mods = find().flatMap(({ modDir }) => modDir ?? [])
  const watched = new Set([...targets.map(target => realpathSync(target)), ...mods])
  const watcher = watch([...watched], { ignoreInitial: true, ignored })
  let wake = (): void => {}
  let quiet: NodeJS.Timeout | undefined
  watcher.on('error', error => console.error(`tickover: cannot watch: ${printable(messageOf(error))}`))
  await once(watcher, 'ready').catch(() => {})
  watcher.on('all', (event, file) => {
    if (event.endsWith('Dir')) return
    changed.add(file)
    clearTimeout(quiet)
    quiet = setTimeout(() => wake(), QUIET_MS)
  })

  async function runAffected(saved: readonly string[]): Promise<void> {
    const isTouched = (input: string): boolean => saved.some(file => isInside(input, file))
    // A saved test file concerns only itself and what imports it, though it lies in the folder of the mod.
    const isOnlyTests = saved.every(file => TEST_NAME.test(file))
    const affected = find().filter(({ file }) => {
      const known = inputs.get(file)
      return !known || (isOnlyTests ? saved.some(other => known.has(other)) : [...known].some(isTouched))
    })
    if (affected.length === 0) return
    for (const [file, used] of (await runTests(affected, options)).inputs) {
      inputs.set(file, used)
      const fresh = [...used].filter(input => ![...watched].some(folder => isInside(folder, input)))
      for (const input of fresh) watched.add(input)
      watcher.add(fresh)
    }
    console.error('Watching for changes. Ctrl-C ends it.')
  }

  for (;;) {
    const saved = [...changed]
    changed.clear()
    await runAffected(saved).catch(error => {
      if (!(error instanceof InputError)) throw error
      console.error(`tickover: ${printable(error.message)}`)
    })
    if (changed.size > 0) continue
    await new Promise<void>(resolve => {
      wake = resolve
    })
  }
}
