import { totalTokens } from '../agent/spending/usage.ts'
import { isAgentCli, isModelApi } from '../api/agent-cli.ts'
import { namesWhere } from '../api/events.ts'
import type { Fields } from '../api/methods.ts'
import { entry } from '../base/maps.ts'
import { DAY } from '../base/units.ts'
import type { SpendClass } from '../kernel/cause.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { sizeOf } from '../nouns/store.ts'
import { programOf } from '../worlds/virtual/processes.ts'
import type { ModStore } from '../worlds/world.ts'
import type { Detector, Findings } from './findings/findings.ts'
import type { SessionObserver } from './observer.ts'
import type { Coverage, ModReport } from './report.ts'

/** A mod may name a new program on every tick. */
const MAX_NAMES = 200

/** A turn takes about as long to simulate as this many calls. */
const TURN_WORK = 100

class Counts {
  readonly #counters = new Map<string, { count: number }>()

  counterOf(name: string): { count: number } {
    const key = this.#counters.has(name) || this.#counters.size < MAX_NAMES ? name : '(others)'
    return entry(this.#counters, key, () => ({ count: 0 }))
  }

  get total(): number {
    return [...this.#counters.values()].reduce((sum, { count }) => sum + count, 0)
  }

  toObject(): Record<string, number> {
    const sorted = [...this.#counters].sort(([a], [b]) => (a < b ? -1 : 1))
    return Object.fromEntries(sorted.map(([name, { count }]) => [name, count]))
  }
}

const byClass = (): Record<SpendClass, number> => ({ asked: 0, perTurn: 0, unattended: 0 })

const sumOf = ({ asked, perTurn, unattended }: Record<SpendClass, number>): number => asked + perTurn + unattended

/** To a millionth of a dollar, which hides the error of adding fractions. */
const roundUsd = (usd: number): number => Math.round(usd * 1e6) / 1e6

class ModCounts {
  ticks = 0
  readonly calls = new Counts()
  readonly processes = new Counts()
  readonly spend = byClass()
  readonly tokens = byClass()
  readonly usd = byClass()
  unpriced = 0
  /** With the hint for each one's arguments. */
  readonly commands = new Map<string, string>()
  /** With each one's schema. */
  readonly tools = new Map<string, unknown>()
}

/** The command line of a call that starts a process. */
export const argvOf = (method: string, { argv }: Fields): string[] | undefined =>
  method.startsWith('process.') && Array.isArray(argv) ? argv.map(String) : undefined

const bytesIn = (modStore: ModStore): number => (modStore.entries.size > 0 ? sizeOf(modStore) : 0)

/** Counts what each mod does. */
export class Tally implements Detector {
  /** Ticks and calls of all mods. */
  work = 0
  readonly #byMod = new Map<string, ModCounts>()
  readonly #bytesBefore: Map<string, number>

  constructor(private readonly findings: Findings) {
    this.#bytesBefore = new Map([...findings.plugins.keys()].map(mod => [mod, bytesIn(findings.store.read(mod))]))
  }

  observe(observer: SessionObserver): void {
    observer.onTimer('fired', ({ mod }) => {
      this.work++
      this.#countsOf(mod).ticks++
    })
    observer.onEvent('dispatch', ['turn.start'], () => {
      this.work += TURN_WORK
    })
    observer.on('spend', spend => void this.#countsOf(spend.mod).spend[spend.class]++)
    observer.on('usage', ({ mod, class: spendClass, usage, usd }) => {
      if (!mod || !spendClass) return
      const counts = this.#countsOf(mod)
      const tokens = totalTokens(usage)
      counts.tokens[spendClass] += tokens
      counts.usd[spendClass] += usd ?? 0
      if (usd === undefined && tokens > 0) counts.unpriced++
    })
    observer.onAnswer(['tool.register'], ({ mod, e }, { value }) => {
      const name = Object(value).tool
      const { tools } = this.#countsOf(mod)
      if (name && tools.size < MAX_NAMES) tools.set(name, e.inputSchema)
    })
    observer.onCaller(({ mod, method }) => {
      const counter = this.#countsOf(mod).calls.counterOf(method)
      const onCall = (): void => {
        this.work++
        counter.count++
      }
      return { onCall }
    })
    observer.onCall(['command.register'], ({ mod, e }) => {
      const { commands } = this.#countsOf(mod)
      if (commands.size < MAX_NAMES) commands.set(String(e.name), String(e.argumentHint ?? ''))
    })
    // The session knows only of the requests that it sends itself. In Claude Code these spend too.
    const spendElsewhere = ({ mod, method, cause, position }: TraceRecord<'call'>): void => {
      this.#countsOf(mod).unpriced++
      observer.kernel.trace.emit('spend', { mod, method, class: cause.spend(mod), isAllowed: true, cause, position })
    }
    observer.onCall(/^process\./, call => {
      const argv = argvOf(call.method, call.e)
      if (!argv) return
      this.#countsOf(call.mod).processes.counterOf(programOf(argv)).count++
      if (isAgentCli(argv)) spendElsewhere(call)
    })
    observer.onCall(/^http\./, call => {
      if (isModelApi(String(call.e.url), Object(call.e.init).body !== undefined)) spendElsewhere(call)
    })
    observer.onCall(
      namesWhere(row => row.spends && row.support === 'test-only'),
      spendElsewhere,
    )
  }

  reportOf(mod: string): Omit<ModReport, keyof Coverage | 'drawn' | 'gone' | 'controls' | 'drawnControls'> {
    const { ticks, calls, processes, spend, tokens, usd, unpriced, commands, tools } = this.#countsOf(mod)
    const modStore = this.findings.store.read(mod)
    const bytes = bytesIn(modStore)
    const grewBy = bytes - (this.#bytesBefore.get(mod) ?? 0)
    const daily = (count: number): number => Math.round((count * DAY * 100) / this.findings.durationMs) / 100
    return {
      ticks,
      calls: calls.toObject(),
      processes: processes.toObject(),
      spend,
      tokens,
      usd: { asked: roundUsd(usd.asked), perTurn: roundUsd(usd.perTurn), unattended: roundUsd(usd.unattended) },
      unpriced,
      perDay: {
        ticks: daily(ticks),
        calls: daily(calls.total),
        processes: daily(processes.total),
        spend: daily(sumOf(spend)),
        tokens: Math.round(daily(sumOf(tokens))),
        usd: roundUsd((sumOf(usd) * DAY) / this.findings.durationMs),
        storeBytes: daily(grewBy),
      },
      store: { keys: modStore.entries.size, bytes, grewBy },
      commands: [...commands.keys()],
      argumentHints: Object.fromEntries([...commands].filter(([, hint]) => hint)),
      tools: [...tools].map(([name, inputSchema]) => ({ name, inputSchema })),
    }
  }

  #countsOf(mod: string): ModCounts {
    return entry(this.#byMod, mod, () => new ModCounts())
  }
}
