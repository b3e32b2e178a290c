import fs from 'node:fs'
import path from 'node:path'
import type { Node } from '../../api/elements.ts'
import { InputError, messageOf } from '../../base/errors.ts'
import { parseBySchema } from '../../base/schema.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import { isFolder } from '../../plugin/files.ts'
import { enterZone, zoneNamed } from '../../virtual/calendar.ts'
import type { EngineContext } from '../engine-host.ts'
import type { Act, ActAnswer } from '../protocol.ts'
import { Setup } from './setup.ts'
import { TestSession } from './test-session.ts'

export interface SessionContext extends EngineContext {
  /** What the test's paths start from. */
  readonly testDir: string
  /** Gets each folder that the test reads. */
  readonly inputs: Set<string>
}

/** Numbers never repeat, because a test file can keep a session past its test. */
let lastId = 0

/** Answers `startSession` and `paint` for one test. Gives what to call when the test is over. */
export function serveSessions(kernel: Kernel, context: SessionContext): () => void {
  const sessions = new Map<number, TestSession>()
  let leaveZone: (() => void) | undefined

  function folderOf(spelled: string): string {
    const dir = path.resolve(context.testDir, spelled)
    if (!isFolder(dir)) throw new InputError(`there is no folder ${dir}; a path starts from the test file`)
    const real = fs.realpathSync(dir)
    context.inputs.add(real)
    return real
  }

  /** The zone is the process's, and tests run one at a time. */
  function useZone(name = 'UTC'): void {
    const zone = zoneNamed(name) ?? name
    if (leaveZone && zone !== process.env.TZ) throw new InputError("one test's sessions share one tz")
    leaveZone ??= enterZone(zone)
  }

  kernel.provide('kit.session.open', (given: unknown) => {
    const setup = parseBySchema(Setup, given)
    const { mod = context.modDir } = setup
    if (mod === undefined)
      throw new InputError("this file is in no mod's folder: write startSession({ mod: '../path' })")
    const read = (dir: string) => context.plugins.fromFolder(folderOf(dir))
    const plugins = [read(mod), ...setup.beside.map(read)] as const
    const cwd = setup.cwd === undefined ? undefined : folderOf(setup.cwd)
    useZone(setup.tz)
    const started = new TestSession(setup, { scheduler: kernel.scheduler, plugins, cwd })
    context.journal.follow(started.session.kernel.trace)
    sessions.set(++lastId, started)
    return lastId
  })

  kernel.provide('kit.session.act', async ({ id, method, args }: Act): Promise<ActAnswer> => {
    const started = sessions.get(id)
    if (!started) throw new InputError('a session ends with the test that started it')
    const update = () => started.log.take(started.mod.name)
    try {
      const value = await Reflect.apply(started[method as keyof TestSession] as () => unknown, started, args)
      return { value, ...update() }
    } catch (error) {
      return { error: messageOf(error), ...update() }
    }
  })

  kernel.provide('kit.paint', async ({ tree, columns }: { tree: Node; columns: unknown }) => {
    const paintToText = await (await import('../../paint/index.ts')).loadPainter()
    return paintToText(tree, { columns: parseBySchema(Setup, { columns }).columns })
  })

  return () => {
    for (const started of sessions.values()) started.dispose()
    leaveZone?.()
  }
}
