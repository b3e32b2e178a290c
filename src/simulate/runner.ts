import { resolve } from 'node:path'
import { hears } from '../api/patterns.ts'
import { InputError, messageOf } from '../base/errors.ts'
import type { FieldPath } from '../base/schema.ts'
import type { Scheduler } from '../kernel/loop/scheduler.ts'
import type { Session } from '../session/session.ts'
import type { Conditions } from '../virtual/conditions.ts'
import { perform } from '../virtual/perform.ts'
import { VirtualSession, type VirtualSessionOptions } from '../virtual/session.ts'
import { setFile } from '../virtual/world.ts'
import { neighbourOf } from '../worlds/virtual/index.ts'
import type { BehaviourLog } from './compare/log.ts'
import type { DrawingLog } from './drawings.ts'
import type { Detector, Findings } from './findings/findings.ts'
import { shortened, times } from './findings/wording.ts'
import { SessionObserver } from './observer.ts'
import type { Recorder } from './recorder.ts'
import type { Replay } from './replay/index.ts'
import type { Locate } from './scenario/check.ts'
import { ACTION_NAMES, type Scenario, type ScenarioEvent } from './scenario/schema.ts'

export interface RunnerOptions {
  readonly scenario: Scenario
  /** What every session of the run is opened with. */
  readonly session: VirtualSessionOptions & { readonly scheduler: Scheduler }
  readonly drawingLog: DrawingLog
  readonly behaviourLog: BehaviourLog | undefined
  readonly findings: Findings
  readonly detectors: readonly Detector[]
  readonly recorder: Recorder
  /** It opens the sessions, where transcripts are played. */
  readonly replay: Replay | undefined
  readonly conditions: Conditions
  readonly locate: Locate
  /** Hears of the first session, and of each that takes its place, before it starts. */
  readonly onOpen: ((opened: VirtualSession) => void) | undefined
  /** Ends the run with an error. */
  abort(error: unknown): void
}

/** These change the world and not a session, so at time 0 they come before `session.start`. */
const isSetting = ({ slow, fail, files }: ScenarioEvent): boolean => (slow ?? fail ?? files) !== undefined

function labelOf(event: ScenarioEvent): string {
  const action = ACTION_NAMES.find(name => event[name] !== undefined) ?? ''
  return shortened(event.command ?? (event.press ? `press ${event.press}` : action))
}

/** Makes a scenario's events happen, each at its time. */
export class ScenarioRunner {
  readonly observers: SessionObserver[] = []
  readonly #sessions: VirtualSession[] = []
  readonly #waiting = new Map<ScenarioEvent, FieldPath>()
  readonly #closed = new Set<VirtualSession>()

  constructor(private readonly setup: RunnerOptions) {}

  /** Nothing moves until the clock is advanced. */
  begin(): void {
    const { scenario, findings, replay, abort } = this.setup
    const { world, scheduler } = this.setup.session
    const schedule = (event: ScenarioEvent, path: FieldPath, ms: number): void =>
      void world.clock.after(ms, () => {
        if (event.every && findings.elapsed + event.every <= (event.until ?? findings.durationMs))
          schedule(event, path, event.every)
        // One at a time, each once the last has been dealt with.
        scheduler.whenIdle(
          () => void (event.during ? this.#waitForCall(event, path) : this.#perform(event, path).catch(abort)),
        )
      })

    this.#changeFiles(scenario.files, ['files'])
    replay?.begin((number, playback, prepare) => this.#open(number, { playback }, prepare), abort)
    for (const [index, event] of (scenario.events ?? []).entries()) {
      const path = ['events', index]
      const isEarly = event.at === 0 && isSetting(event) && !event.during
      if (isEarly) this.#perform(event, path).catch(abort)
      if (!isEarly) schedule(event, path, event.at)
      else if (event.every && event.every <= (event.until ?? event.every)) schedule(event, path, event.every)
    }
    if (!replay) this.#open().catch(abort)
  }

  /** With the number of a session, it takes that session's place. */
  async #open(
    number = this.#sessions.length + 1,
    own?: Pick<VirtualSessionOptions, 'transcripts' | 'playback'>,
    prepare?: (session: Session) => void,
  ): Promise<Session> {
    const { session, drawingLog, detectors, conditions, scenario, findings, abort } = this.setup
    const world = neighbourOf(session.world, this.observers.length)
    const opened = new VirtualSession({ ...session, world, ...own, sites: 'all' })
    const { kernel, screen } = opened.session
    this.#sessions[number - 1] = opened
    const observer = new SessionObserver(kernel, number)
    this.observers.push(observer)
    drawingLog.listen(screen, kernel.trace)
    this.setup.behaviourLog?.listen(opened.session.screen)
    world.clock.firesTogether = this.#sessions.length > 1
    conditions.imposeOn(
      kernel,
      (scenario.events ?? []).flatMap(({ slow, fail }) => (slow ?? fail)?.calls ?? []),
    )
    kernel.serve({ 'audio.speak': () => ({ via: 'system' }) as const })
    for (const detector of detectors) detector.observe(observer)
    const stop = opened.onLoadFailure(({ mod, error, position = { file: findings.plugins.get(mod)?.root ?? mod } }) => {
      if (this.observers.length === 1) abort(new InputError(error.message, position))
    })
    prepare?.(opened.session)
    if (number === 1) this.setup.onOpen?.(opened)
    await opened.session.start()
    stop()
    return opened.session
  }

  /** Holds an event back until one of the calls that it names has begun and not been answered. */
  #waitForCall(event: ScenarioEvent, path: FieldPath): void {
    const { findings, abort } = this.setup
    const { trace } = this.#sessions[(event.session ?? 1) - 1]?.session.kernel ?? {}
    if (!trace || this.#waiting.has(event)) return
    const open = new Set<number>()
    const fire = (): void => {
      if (open.size === 0 || !this.#waiting.delete(event)) return
      stop()
      this.#perform(event, path).catch(abort)
    }
    const begin = (id: number, method: string): void => {
      if (!event.during?.some(pattern => hears(pattern, method))) return
      open.add(id)
      // Set before the call has set its own timer, so it comes first even where the call takes no time.
      findings.clock.after(0, fire)
    }
    const stop = trace.listen(
      record => {
        if (record.type === 'call') begin(record.id, record.method)
        else if (record.type === 'answered') open.delete(record.id)
        else if (record.phase !== 'armed') open.delete(record.timer.id)
        else begin(record.timer.id, record.timer.kind === 'setTimeout' ? 'clock.sleep' : record.timer.kind)
      },
      ['call', 'answered', 'timer'],
    )
    this.#waiting.set(event, path)
  }

  finish(): void {
    const { scenario, session, findings, locate } = this.setup
    for (const [index, { reply = {}, optional }] of (scenario.events ?? []).entries()) {
      if (optional) continue
      for (const { path, message } of session.turns.ineffectiveIn(reply, ['events', index, 'reply']))
        findings.note('no-effect', { position: locate(path) }, message)
    }
    for (const [event, path] of this.#waiting) {
      if (event.optional) continue
      findings.note(
        'no-effect',
        { position: locate(path) },
        `${labelOf(event)} was still waiting for its call at the end`,
      )
    }
  }

  async #perform(event: ScenarioEvent, path: FieldPath): Promise<void> {
    const { session, findings, recorder, conditions, locate } = this.setup
    const { slow, fail, files, sleep, open, reload, clear, prompt, command, press, input, select, interrupt } = event
    // Reloads and clears are marked from the trace, since mods cause them too.
    const kind = sleep
      ? 'sleep'
      : (prompt ?? command ?? press ?? input ?? select ?? interrupt ?? event.closePane)
        ? 'person'
        : 'other'
    if (!reload && !clear && command !== '/clear') recorder.mark(kind, labelOf(event), sleep)

    const spell = slow ?? fail
    if (spell) return conditions.begin(spell)
    if (files) return this.#changeFiles(files, [...path, 'files'])
    if (sleep) return session.world.clock.jump(Math.min(sleep, findings.durationMs - findings.elapsed))
    if (open) return void (await this.#open())

    const opened = this.#sessions[(event.session ?? 1) - 1]
    const reason = opened && !this.#closed.has(opened) ? await this.#act(opened, event) : 'its session is not open'
    if (reason === undefined || event.optional) return
    const wording = (count: number) => `${labelOf(event)} did nothing ${times(count)}: ${reason}`
    findings.note('no-effect', { position: locate(path) }, `${path} ${reason}`, wording)
  }

  /** Says why, if it could not be done. */
  async #act(opened: VirtualSession, event: ScenarioEvent): Promise<string | undefined> {
    if (!event.close && !event.restart) return perform(opened, event)
    const { session } = opened
    await session.ready()
    this.#closed.add(opened)
    await session.end(event.restart ? 'prompt_input_exit' : 'other')
    if (event.restart) await this.#open(event.session ?? 1, { transcripts: { continue: event.restart !== 'new' } })
    return undefined
  }

  #changeFiles(files: ScenarioEvent['files'], path: FieldPath): void {
    const { session, findings, locate } = this.setup
    for (const [name, text] of Object.entries(files ?? {})) {
      try {
        setFile(session.world, resolve(session.cwd, name), text)
      } catch (error) {
        const reason = (error as NodeJS.ErrnoException).code ?? messageOf(error)
        findings.note('no-effect', { position: locate([...path, name]) }, `${name} could not be changed: ${reason}`)
      }
    }
  }
}
