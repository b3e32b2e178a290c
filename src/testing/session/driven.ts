import path from 'node:path'
import * as v from 'valibot'
import { BUILTIN_TOOLS } from '../../agent/tools/builtin/index.ts'
import type { Fields } from '../../api/methods.ts'
import { formatPosition, InputError } from '../../base/errors.ts'
import type { Scheduler } from '../../kernel/loop/scheduler.ts'
import { readText } from '../../plugin/files.ts'
import type { JsonObject } from '../../plugin/json.ts'
import { type Plugin, readPlugin } from '../../plugin/plugin.ts'
import { settingsOf } from '../../plugin/settings.ts'
import { Sources } from '../../plugin/sources.ts'
import { Session } from '../../session/session.ts'
import { DEFAULT_MOMENT, parseMoment } from '../../simulate/calendar.ts'
import type { Replies } from '../../simulate/scenario/schema.ts'
import { worldFor } from '../../simulate/world.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'
import { Pace } from './pace.ts'
import { Recording } from './recording.ts'
import { check, millisecondsOf, Setup } from './setup.ts'
import { View } from './view.ts'

/** For one command or turn. It is only there so that a loop of requests cannot hang a test. */
const MAX_REQUESTS = 1000

export interface Place {
  readonly scheduler: Scheduler
  /** The mod under test, then those beside it. */
  readonly plugins: readonly [Plugin, ...Plugin[]]
  /** A folder of the disk, to be read and never written. */
  readonly cwd: string | undefined
}

interface Change {
  readonly error?: string
}

/** A real session in the virtual world. Its methods are the acts of a test, and take what a test gave. */
export class DrivenSession {
  readonly session: Session
  readonly recording: Recording
  readonly mod: Plugin
  readonly #world: VirtualWorld
  readonly #pace: Pace
  readonly #view: View
  readonly #replies: Replies
  readonly #edits = new Map<string, string>()
  #isEnabled = true

  constructor(
    private readonly setup: Setup,
    { scheduler, plugins, cwd }: Place,
  ) {
    const [mod] = plugins
    const dirs = plugins.map(({ root }) => root)
    this.mod = mod
    this.#replies = { ...setup.replies }
    const { world } = worldFor(
      { ...setup, replies: this.#replies, options: {}, store: { [mod.name]: setup.store } },
      { from: parseMoment(setup.from ?? DEFAULT_MOMENT), readable: cwd === undefined ? dirs : [...dirs, cwd] },
    )
    this.#world = world
    const asSaved = (dir: string): Plugin => plugins[dirs.indexOf(dir)] as Plugin
    const user = setup.settings as JsonObject
    this.session = new Session({
      ...{ world, scheduler, dirs, sharesCode: true },
      cwd: cwd ?? path.resolve('/work'),
      readPlugin: dir =>
        dir === mod.root && this.#edits.size > 0 ? readPlugin(new Sources(dir, this.#edits)) : asSaved(dir),
      settings: () =>
        settingsOf(
          { user, flag: { enabledPlugins: { [`${mod.name}@inline`]: this.#isEnabled } } },
          { installed: 'user' },
        ),
      surface: setup.headless ? null : 'terminal',
      virtual: { seed: setup.seed ?? 0 },
      // Nothing is real here, so every tool may run, and spending is counted as Claude Code would allow it.
      agent: {
        tools: BUILTIN_TOOLS,
        permissionMode: 'bypassPermissions',
        maxRequests: MAX_REQUESTS,
        maxUnattended: Infinity,
      },
    })
    // An `ask` rule in the settings asks in every mode.
    this.session.agent.listen(event => event.kind === 'permission' && event.answer('once'))
    this.session.plugins.overrides.set(mod.name, setup.options)
    this.recording = new Recording(this.session)
    this.#pace = new Pace(this.session, world.clock)
    this.#view = new View(this.session.screen, setup.columns)
  }

  async start(): Promise<void> {
    this.#world.files.makeFolder(this.session.cwd)
    this.setFiles(this.setup.files ?? {})
    const { error } = await this.#change(() => this.session.start())
    if (error !== undefined) throw new Error(error)
  }

  async run(line: string): Promise<string> {
    const { commands } = this.session
    if (!commands.parse(check(v.string(), line))) {
      const names = commands.list().map(({ name }) => `/${name}`)
      throw new InputError(`${line} is no command here (there are ${names.join(', ')})`)
    }
    return this.prompt(line)
  }

  async prompt(text: string): Promise<string> {
    const finished = await this.#pace.until(this.session.submit(check(v.string(), text)))
    if (!finished) throw new InputError('the session has ended')
    return finished.outcome.text ?? ''
  }

  async press(name: string): Promise<void> {
    const { drawing, plugin, key } = await this.#pace.until(this.#view.find('Button', name))
    await this.#pace.until(drawing.press({ plugin, key }))
  }

  async input(name: string, text: string): Promise<void> {
    const { drawing, plugin, key } = await this.#pace.until(this.#view.find('Input', name))
    await this.#pace.until(drawing.input({ plugin, key, text: check(v.string(), text) }))
  }

  async select(name: string, value: string): Promise<void> {
    const { drawing, plugin, key } = await this.#pace.until(this.#view.find('Select', name))
    await this.#pace.until(drawing.select({ plugin, key, value: check(v.string(), value) }))
  }

  async answer(text: string): Promise<void> {
    await this.#pace.advance(0)
    const { question } = this.session.screen
    if (!question) throw new InputError('no question is open')
    question.answer(check(v.string(), text))
    await this.#pace.advance(0)
  }

  async paint(place?: string): Promise<string> {
    const paintToText = await (await import('../../paint/index.ts')).loadPainter()
    const trees = await this.#pace.until(this.#view.trees(place))
    return trees.map(tree => paintToText(tree, { columns: this.setup.columns })).join('\n\n')
  }

  advance(duration: unknown): Promise<void> {
    return this.#pace.advance(millisecondsOf(duration))
  }

  sleep(duration: unknown): Promise<void> {
    this.#world.clock.jump(millisecondsOf(duration))
    return this.#pace.advance(0)
  }

  clear(): Promise<void> {
    return this.#pace.until(this.session.clear())
  }

  /** The text of one of the mod's modules, with the test's edits. */
  source(name: string): string {
    const file = path.resolve(this.mod.root, name)
    const files = this.mod.program?.modules.map(module => module.file) ?? []
    if (files.includes(file)) return this.#edits.get(file) ?? readText(file)
    const names = files.map(known => path.relative(this.mod.root, known).replaceAll(path.sep, '/'))
    throw new InputError(`${name} is not a module of ${this.mod.name} (it has ${names.join(', ')})`)
  }

  reload(edits: Record<string, string>): Promise<Change> {
    for (const [name, text] of Object.entries(check(v.record(v.string(), v.string()), edits))) {
      this.#edits.set(path.resolve(this.mod.root, name), text)
    }
    return this.#change(() => this.session.reload(this.mod.root))
  }

  setOptions(options: Fields): Promise<Change> {
    const { overrides } = this.session.plugins
    overrides.set(this.mod.name, { ...overrides.get(this.mod.name), ...check(Setup.entries.options, options) })
    return this.#change(() => this.session.reloadPlugins())
  }

  disable(): Promise<void> {
    this.#isEnabled = false
    return this.#pace.until(this.session.reloadPlugins())
  }

  enable(): Promise<Change> {
    this.#isEnabled = true
    return this.#change(() => this.session.reloadPlugins())
  }

  end(): Promise<void> {
    return this.#pace.until(this.session.end())
  }

  setFiles(files: unknown): void {
    for (const [name, text] of Object.entries(check(Setup, { files }).files ?? {})) {
      const file = path.resolve(this.session.cwd, name)
      if (text === null) this.#world.files.remove(file)
      else this.#world.files.write(file, Buffer.from(text))
    }
  }

  readFile(name: string): string {
    const bytes = this.#world.files.read(path.resolve(this.session.cwd, name), 0, Infinity)
    return Buffer.from(bytes).toString()
  }

  setReplies(replies: unknown): void {
    Object.assign(this.#replies, check(Setup, { replies }).replies)
  }

  calls(method?: string): object[] {
    return this.recording.calls(method)
  }

  store(): Fields {
    const { entries } = this.#world.store.read(this.mod.name)
    return Object.fromEntries(Array.from(entries, ([key, { json }]) => [key, JSON.parse(json)]))
  }

  state(key: string, id?: string): unknown {
    return this.session.state.get({ plugin: this.mod.name, key, id })?.value
  }

  /** The test is over. Nothing more runs, not even `session.end`. */
  dispose(): void {
    this.#pace.stop()
    this.session.kernel.dispose()
  }

  /** Does something that loads mods, and says why if one did not load. */
  async #change(work: () => Promise<void>): Promise<Change> {
    let change: Change = {}
    const stop = this.session.kernel.trace.listen(
      ({ where, error, position, mod }) => {
        if (where === 'load') change = { error: `${position ? formatPosition(position) : mod}: ${error.message}` }
      },
      ['failure'],
    )
    await this.#pace.until(work()).finally(stop)
    return change
  }
}
