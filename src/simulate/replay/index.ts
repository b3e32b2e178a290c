// Plays recorded sessions in a simulation, each from its first line to its last.
import type { Playback } from '../../agent/playback.ts'
import type { Session } from '../../session/session.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'
import type { Detector, Findings } from '../findings/findings.ts'
import type { SessionObserver } from '../observer.ts'
import type { Recorder } from '../recorder.ts'
import type { Damage, Replayed } from '../report.ts'
import { Changes } from './changes.ts'
import { limitTranscripts } from './memory.ts'
import { type Counts, TranscriptPlayer } from './player.ts'
import type { Part, Recording } from './recording.ts'

/** Opens the session of that number, and resolves once it has started. `prepare` gets it before that. */
type Open = (number: number, playback: Playback, prepare: (session: Session) => void) => Promise<Session>

export class Replay implements Detector {
  readonly #counts: Counts = { sessions: 0, prompts: 0, replies: 0, toolCalls: 0, subagents: 0, compactions: 0 }
  readonly #changes: Changes
  /** The numbers of the sessions that are open. */
  readonly #numbers = new Set<number>()
  #unfinished: number
  #damaged: Replayed['damaged']

  constructor(
    private readonly recording: Recording,
    private readonly world: VirtualWorld,
    private readonly findings: Findings,
    private readonly recorder: Recorder,
  ) {
    this.#changes = new Changes(findings)
    this.#unfinished = recording.sessions.length
    limitTranscripts(world)
  }

  observe(observer: SessionObserver): void {
    this.#changes.observe(observer)
  }

  begin(open: Open, abort: (error: unknown) => void): void {
    const { sessions, from } = this.recording
    for (const parts of sessions)
      this.world.clock.after((parts[0] as Part).from - from, () => void this.#play(parts, open).catch(abort))
  }

  report(): Replayed {
    return { ...this.#counts, isWhole: this.#unfinished === 0, changes: this.#changes.list(), damaged: this.#damaged }
  }

  async #play(parts: readonly Part[], open: Open): Promise<void> {
    const { recording, findings, recorder } = this
    let number = 1
    while (this.#numbers.has(number)) number++
    this.#numbers.add(number)
    this.#counts.sessions++
    const shiftMs = findings.from - recording.from
    const onDamage = (damage: Damage): void => {
      this.#damaged = { count: (this.#damaged?.count ?? 0) + 1, first: this.#damaged?.first ?? damage }
    }
    const player = new TranscriptPlayer({
      shiftMs,
      counts: this.#counts,
      onDamage,
      mark: (kind, label) => recorder.mark(kind, label),
    })
    const session = await open(number, player, opened => player.attach(opened, parts[0]?.model))
    for (const [index, part] of parts.entries()) {
      if (index > 0) await player.clear(part.from)
      await player.play(part)
    }
    await session.agent.subagents?.settled()
    this.#unfinished--
    // The last session stays open, so that a longer run shows what the mods do once the person has left.
    if (parts.at(-1)?.to === recording.to) return
    await session.end('prompt_input_exit')
    this.#numbers.delete(number)
  }
}
