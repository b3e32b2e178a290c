import { hasTrait } from '../../api/events.ts'
import type { Position } from '../../base/errors.ts'
import { formatCount, HOUR } from '../../base/units.ts'
import type { Cause, Root } from '../../kernel/cause.ts'
import type { SessionObserver, Timer } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'

/** A chain this long is a loop. A shorter one is a mod that tries a few times, unless it is still going at the end. */
const LOOP_TURNS = 20
const OPEN_LOOP_TURNS = 5
/** Past this many prompts with no time passing, a mod is stopped. */
const MAX_PROMPTS_AT_ONCE = 200
/** So it is when a loop reaches this length within an hour, which no real model is quick enough for. */
const MAX_QUICK_TURNS = 1000
/** And when its `turn.step` hook keeps one turn going for this many replies. */
const MAX_REPLIES = 2000

/** A prompt that a mod submitted, or a request by which it prolonged a turn, and how many in a row led to it. */
interface LoopStep {
  readonly mod: string
  readonly position: Position | undefined
  readonly isSameTurn: boolean
  readonly length: number
  readonly at: number
  /** Shared by the whole chain. */
  readonly chain: { readonly since: number; longest: number }
}

/** A `turn.step` hook that never calls `next` spends nothing, and can still keep a turn from ending. */
function stopEndlessReplies(findings: Findings, observer: SessionObserver): void {
  observer.onEvent('dispatch', ['turn.step'], ({ event, e }) => {
    if (Number(e.index) <= MAX_REPLIES) return
    const [hook] = observer.kernel.hooks.hearing(event)
    if (!hook) return
    const place = { mod: hook.mod.name, position: hook.mod.realm.locate(hook.site) }
    findings.find(
      'prompt-loop',
      place,
      () => `It kept a turn going for ${formatCount(MAX_REPLIES)} replies, so the mod was stopped`,
    )
    observer.stopMod(place.mod, 'it prolonged a turn without end')
  })
}

/** `prompt-loop`: the turn that a mod's prompt starts leads to its next prompt, with no person in between. */
export function promptLoop(findings: Findings): Detector {
  const latest = new Map<string, LoopStep>()

  function report(link: LoopStep, ending = ''): void {
    const { chain } = link
    const what = link.isSameTurn
      ? 'It keeps a turn going with further requests'
      : 'Each turn that it starts leads to the next'
    const wording = () => `${what}: ${formatCount(chain.longest)} in a row, with no person${ending}`
    findings.find('prompt-loop', link, wording, { at: chain.since })
  }

  return {
    observe(observer) {
      const turns = new WeakMap<Root, LoopStep>()
      const prolonged = new WeakMap<Root, LoopStep>()
      const timers = new WeakMap<Timer, LoopStep | undefined>()
      const bursts = new Map<string, { at: number; count: number }>()
      /** Of the prompts that wait for a turn, the one with the longest chain. */
      let waiting: LoopStep | undefined

      function linkOf(cause: Cause): LoopStep | undefined {
        const timer = observer.timerOf(cause)
        return turns.get(cause.root) ?? (timer && timers.get(timer))
      }

      function guard(link: LoopStep): void {
        const { mod, length, at, chain } = link
        const burst = bursts.get(mod)
        const count = burst?.at === at ? burst.count + 1 : 1
        bursts.set(mod, { at, count })
        const ending = ', so the mod was stopped'
        if (count > MAX_PROMPTS_AT_ONCE) {
          const what = `It prompted the model ${MAX_PROMPTS_AT_ONCE} times with no person and no time in between`
          findings.find('prompt-loop', link, () => what + ending)
        } else if (length >= MAX_QUICK_TURNS && at - chain.since < HOUR) report(link, ending)
        else return
        latest.delete(mod)
        observer.stopMod(mod, 'it prompted the model without end')
      }

      observer.onTimer('armed', (timer, { cause }) => void timers.set(timer, linkOf(cause)))
      observer.onEvent('dispatch', ['turn.start'], ({ cause }) => {
        if (cause.root.label === 'prompt' || !waiting) return
        turns.set(cause.root, waiting)
        waiting = undefined
      })
      observer.on('notice', ({ mod = '', code }) => {
        const link = latest.get(mod)
        if (code === 'stop-overruled' && link) report(link, ', until its Stop hook was overruled')
      })
      stopEndlessReplies(findings, observer)
      observer.on('spend', ({ mod, method, cause, position }) => {
        const isSameTurn = hasTrait(method, 'prolongs')
        if (!isSameTurn && method !== 'prompt.submit') return
        const at = findings.elapsed
        const { length = 0, chain = { since: at, longest: 0 } } =
          (isSameTurn ? prolonged.get(cause.root) : linkOf(cause)) ?? {}
        const link = { mod, position, isSameTurn, length: length + 1, at, chain }
        chain.longest = Math.max(chain.longest, link.length)
        if (isSameTurn) prolonged.set(cause.root, link)
        else if (link.length >= (waiting?.length ?? 0)) waiting = link
        if (link.length === LOOP_TURNS) report(link)
        latest.set(mod, link)
        guard(link)
      })
    },
    finish() {
      for (const link of latest.values()) {
        const { length, at, chain } = link
        const isStillGoing = findings.elapsed - at <= (2 * (at - chain.since)) / Math.max(length - 1, 1)
        if (length >= OPEN_LOOP_TURNS && isStillGoing) report(link)
      }
    },
  }
}
