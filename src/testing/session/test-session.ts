import path from 'node:path'
import * as v from 'valibot'
import { COMPONENTS } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'
import { formatPosition, InputError } from '../../base/errors.ts'
import { parseBySchema } from '../../base/schema.ts'
import type { Scheduler } from '../../kernel/loop/scheduler.ts'
import { readText } from '../../plugin/files.ts'
import type { JsonObject } from '../../plugin/json.ts'
import { type Plugin, readPlugin } from '../../plugin/plugin.ts'
import { Sources } from '../../plugin/sources.ts'
import type { Session } from '../../session/session.ts'
import { perform } from '../../virtual/perform.ts'
import { PROJECT_ROOT } from '../../virtual/project/files.ts'
import type { VirtualSetup } from '../../virtual/schema.ts'
import { VirtualSession } from '../../virtual/session.ts'
import { withWorkday } from '../../virtual/workday/index.ts'
import { setFile, worldFor } from '../../virtual/world.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'
import { ClockDriver } from './clock-driver.ts'
import { SessionLog } from './session-log.ts'
import { millisecondsOf, Setup } from './setup.ts'

/** For one command or turn. It is only there so that a loop of requests cannot hang a test. */
const MAX_REQUESTS = 1000

export interface TestSessionOptions {
  readonly scheduler: Scheduler
  /** The mod under test, then those beside it. */
  readonly plugins: readonly [Plugin, ...Plugin[]]
  /** A folder of the disk, to be read and never written. */
  readonly cwd: string | undefined
}

interface LoadResult {
  readonly error?: string
}

/** What `startSession` gives. Each method checks what the test passed, acts, and lets virtual time pass until that is done. */
export class TestSession {
  readonly session: Session
  readonly log: SessionLog
  readonly mod: Plugin
  readonly #world: VirtualWorld
  readonly #clock: ClockDriver
  readonly #virtual: VirtualSession
  readonly #replies: NonNullable<VirtualSetup['replies']>
  readonly #edits = new Map<string, string>()

  constructor(
    private readonly setup: Setup,
    { scheduler, plugins, cwd }: TestSessionOptions,
  ) {
    const [mod] = plugins
    const dirs = plugins.map(({ root }) => root)
    this.mod = mod
    const { events = [], ...written } = withWorkday(setup)
    this.#replies = { ...written.replies }
    const described = {
      ...written,
      replies: this.#replies,
      options: { [mod.name]: setup.options },
      store: { [mod.name]: setup.store },
    }
    const { world, turns } = worldFor(described, { readable: cwd === undefined ? dirs : [...dirs, cwd] })
    this.#world = world
    this.#virtual = new VirtualSession({
      world,
      scheduler,
      plugins,
      cwd: written.project ? PROJECT_ROOT : (cwd ?? path.resolve('/work')),
      settings: setup.settings as JsonObject,
      turns,
      headless: setup.headless,
      skipClassic: setup.skipClassic,
      answerAfter: written.answerAfter,
      options: described.options,
      columns: setup.columns,
      maxRequests: MAX_REQUESTS,
      sharesCode: true,
    })
    this.session = this.#virtual.session
    this.log = new SessionLog(this.session)
    this.#clock = new ClockDriver(this.session, world.clock, written.answerAfter === undefined)
    for (const event of events)
      world.clock.after(event.at, () => scheduler.whenIdle(() => void perform(this.#virtual, event)))
  }

  async start(): Promise<void> {
    this.#world.files.makeFolder(this.session.cwd)
    this.setFiles(this.setup.files ?? {})
    const { error } = await this.#load(() => this.session.start())
    if (error !== undefined) throw new Error(error)
  }

  async run(line: string): Promise<string> {
    const { commands } = this.session
    if (!(await commands.resolve(parseBySchema(v.string(), line)))) {
      const names = commands.list().map(({ name }) => `/${name}`)
      throw new InputError(`${line} is no command here (there are ${names.join(', ')})`)
    }
    return this.prompt(line)
  }

  async prompt(text: string): Promise<string> {
    const finished = await this.#clock.until(this.session.submit(parseBySchema(v.string(), text)))
    if (!finished) throw new InputError('the session has ended')
    return finished.outcome.text ?? ''
  }

  async press(name: string): Promise<void> {
    const { drawing, plugin, key } = await this.#clock.until(this.#virtual.display.find('Button', name))
    await this.#clock.until(drawing.press({ plugin, key }))
  }

  async input(name: string, text: string): Promise<void> {
    const { drawing, plugin, key } = await this.#clock.until(this.#virtual.display.find('Input', name))
    await this.#clock.until(drawing.input({ plugin, key, text: parseBySchema(v.string(), text) }))
  }

  async select(name: string, value: string): Promise<void> {
    const { drawing, plugin, key } = await this.#clock.until(this.#virtual.display.find('Select', name))
    await this.#clock.until(drawing.select({ plugin, key, value: parseBySchema(v.string(), value) }))
  }

  async answer(text: string): Promise<void> {
    await this.#clock.advance(0)
    if (!this.#virtual.answer(parseBySchema(v.string(), text))) throw new InputError('no question is open')
    await this.#clock.advance(0)
  }

  async paint(place?: string): Promise<string> {
    const paintToText = await (await import('../../paint/index.ts')).loadPainter()
    const { chat, display } = this.#virtual
    const isInChat =
      place !== undefined && !display.pane(place) && (place === 'transcript' || Object.hasOwn(COMPONENTS, place))
    const trees = await this.#clock.until(isInChat && chat ? chat.trees(place) : display.trees(place))
    return trees.map(tree => paintToText(tree, { columns: this.setup.columns })).join('\n\n')
  }

  advance(duration: unknown): Promise<void> {
    return this.#clock.advance(millisecondsOf(duration))
  }

  sleep(duration: unknown): Promise<void> {
    this.#world.clock.jump(millisecondsOf(duration))
    return this.#clock.advance(0)
  }

  clear(): Promise<void> {
    return this.#clock.until(this.session.clear()).then(() => {})
  }

  /** The text of one of the mod's modules, with the test's edits. */
  source(name: string): string {
    const file = path.resolve(this.mod.root, name)
    const files = this.mod.program?.modules.map(module => module.file) ?? []
    if (files.includes(file)) return this.#edits.get(file) ?? readText(file)
    const names = files.map(known => path.relative(this.mod.root, known).replaceAll(path.sep, '/'))
    throw new InputError(`${name} is not a module of ${this.mod.name} (it has ${names.join(', ')})`)
  }

  reload(edits: Record<string, string>): Promise<LoadResult> {
    for (const [name, text] of Object.entries(parseBySchema(v.record(v.string(), v.string()), edits))) {
      this.#edits.set(path.resolve(this.mod.root, name), text)
    }
    if (this.#edits.size > 0)
      this.#virtual.plugins.set(this.mod.root, () => readPlugin(new Sources(this.mod.root, this.#edits)))
    return this.#load(() => this.session.reload(this.mod.root))
  }

  setOptions(options: Fields): Promise<LoadResult> {
    const byMod = { [this.mod.name]: parseBySchema(Setup.entries.options, options) }
    return this.#load(() => this.#virtual.setOptions(byMod))
  }

  disable(): Promise<void> {
    return this.#clock.until(this.#virtual.setEnabled([this.mod.name], false))
  }

  enable(): Promise<LoadResult> {
    return this.#load(() => this.#virtual.setEnabled([this.mod.name], true))
  }

  end(): Promise<void> {
    return this.#clock.until(this.session.end())
  }

  setFiles(files: unknown): void {
    for (const [name, text] of Object.entries(parseBySchema(Setup, { files }).files ?? {})) {
      setFile(this.#world, path.resolve(this.session.cwd, name), text)
    }
  }

  readFile(name: string): string {
    const bytes = this.#world.files.read(path.resolve(this.session.cwd, name), 0, Infinity)
    return Buffer.from(bytes).toString()
  }

  setReplies(replies: unknown): void {
    Object.assign(this.#replies, parseBySchema(Setup, { replies }).replies)
  }

  calls(method?: string): object[] {
    return this.log.calls(method)
  }

  store(): Fields {
    return this.#world.store.valuesOf(this.mod.name)
  }

  state(key: string, id?: string): unknown {
    return this.session.state.get({ plugin: this.mod.name, key, id })?.value
  }

  /** The test is over. Nothing more runs, not even `session.end`. */
  dispose(): void {
    this.#clock.stop()
    this.session.kernel.dispose()
  }

  /** Does something that loads mods, and says why if one did not load. */
  async #load(work: () => Promise<void>): Promise<LoadResult> {
    let result: LoadResult = {}
    const stop = this.#virtual.onLoadFailure(({ error, position, mod }) => {
      result = { error: `${position ? formatPosition(position) : mod}: ${error.message}` }
    })
    await this.#clock.until(work()).finally(stop)
    return result
  }
}
