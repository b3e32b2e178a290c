import type { Fields } from '../../api/methods.ts'
import { entry } from '../../base/maps.ts'
import { formatCount, formatDuration, HOUR } from '../../base/units.ts'
import type { Timer } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'
import { nameOf, periodOf } from './wording.ts'

const CACHED_EVENTS = ['prompt.section', 'tool.describe', 'tool.offer']
const TURNS_IN_A_ROW = 3
/** The longest that a prompt cache lasts. */
const CACHE_MS = HOUR

/** `cache-broken`: turn after turn, a hook changes the head of the request and has it sent at once. */
export function brokenCache(findings: Findings): Detector {
  return {
    observe(observer) {
      const parts = new Map<string, { answer: string; turn: number; streak: number }>()
      let turn = 0
      observer.on('dispatch', ({ event, e, cause }) => {
        if (event === 'turn.start' && !e.agentId) turn++
        // A change that the person asked for is worth its price.
        if (cause.root.class === 'asked') for (const part of parts.values()) part.streak = -1
      })
      for (const event of CACHED_EVENTS) {
        observer.onHandled(event, handled => {
          const { mod, e, result, beneath } = handled
          if (!result || result.equals(beneath)) return
          const part = entry(parts, `${mod} ${event} ${e.value.name ?? e.value.tool}`, () => ({
            answer: result.text,
            turn,
            streak: 0,
          }))
          if (part.answer === result.text || !(result.value as Fields).breakPromptCache || part.turn === turn) return
          const streak = part.turn === turn - 1 ? part.streak + 1 : 1
          Object.assign(part, { answer: result.text, turn, streak })
          if (streak < TURNS_IN_A_ROW) return
          const what = `Its ${event} hook broke the prompt cache in ${formatCount(streak)} turns in a row`
          const message = `${what}, so each of them paid for the whole conversation again`
          findings.find('cache-broken', observer.placeOf(handled), () => message)
        })
      }
    },
  }
}

/** `late-spend`: a timer that was set to use the warm cache fires after a sleep, and spends on a cold one. */
export function lateSpend(findings: Findings): Detector {
  return {
    observe(observer) {
      const waits = new WeakMap<Timer, { since: number; lateMs: number }>()
      let lastRequestAt = Number.NEGATIVE_INFINITY
      observer.onTimer('armed', (timer, { time }) => void waits.set(timer, { since: time, lateMs: 0 }))
      observer.onTimer('fired', (timer, { time }) => {
        const wait = waits.get(timer)
        if (!wait) return
        wait.lateMs = time - wait.since - timer.ms
        wait.since = time
      })
      observer.on('usage', ({ purpose, time }) => {
        if (purpose === 'step') lastRequestAt = time
      })
      observer.on('spend', spend => {
        const timer = observer.timerOf(spend.cause)
        const lateMs = (timer && waits.get(timer)?.lateMs) ?? 0
        if (!timer || timer.ms > CACHE_MS || lateMs < CACHE_MS || spend.time - lastRequestAt < CACHE_MS) return
        // A fork always reads the conversation from the cache. A prompt may be a reminder, which is still of use late.
        const needsCache =
          spend.method === 'model.fork' ||
          (spend.method === 'prompt.submit' && findings.mentions(spend.mod, /cache|warm/i))
        if (!needsCache) return
        const what = `After a sleep, a timer (${periodOf(timer)}) fired ${formatDuration(lateMs)} late and called ${nameOf(spend.method)}`
        findings.find('late-spend', spend, () => `${what}. The cache had gone, so it paid for the whole conversation`)
      })
    },
  }
}
