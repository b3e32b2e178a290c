// Writes down each mod's behaviour while a run goes on.
import type { Node } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'
import { hears } from '../../api/patterns.ts'
import type { Position } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import type { Secrets } from '../../kernel/secrets.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import type { Drawing, Screen } from '../../ui/screen.ts'
import { partsOf } from '../../ui/tree.ts'
import type { Detector, Findings } from '../findings/findings.ts'
import { isStart, type SessionObserver } from '../observer.ts'
import { argvOf } from '../tally.ts'
import { Behaviour, type EffectKind, type Moment } from './behaviour.ts'

const MOMENTS = new Set(['prompt.submit', 'turn.complete', 'session.end'])

const SAYINGS: Record<string, string> = {
  'ui.toast': 'a toast',
  'ui.notify': 'a notification',
  'ui.log': 'a log line',
  'audio.speak': 'speech',
  'prompt.submit': 'a prompt',
}

/** These reach the person as a toast does. */
const ANNOUNCERS = /(^|\/)(afplay|aplay|paplay|say|espeak|notify-send|terminal-notifier)$/

function textOf(node: Node): string {
  if (typeof node === 'string') return node
  const { label, value, text } = node.props ?? {}
  const own = [label, value, text].filter(part => typeof part === 'string')
  return [...own, ...(node.children ?? []).map(textOf)].join(node.type === 'Text' ? '' : '\n')
}

/** The place and the text of a call that reaches the person or the machine. */
function effectOf({ method, e }: TraceRecord<'call'>): [EffectKind, string, string] | undefined {
  const argv = argvOf(method, e)
  if (argv) return [ANNOUNCERS.test(argv[0] ?? '') ? 'said' : 'called', `the run of ${argv[0]}`, argv.join(' ')]
  if (method === 'ui.status') return ['shown', 'the status', String(e.text ?? '')]
  if (method.startsWith('http.')) return ['called', 'a request', String(e.url)]
  if (method === 'fs.write') return ['stored', `the file ${e.path}`, JSON.stringify(String(e.text).split('\n'))]
  if (method === 'audio.play') return ['said', 'a sound', String(Object(e.clip).asset ?? 'a clip')]
  const place = SAYINGS[method]
  return place && e.to !== 'debug' ? ['said', place, String(e.text ?? '')] : undefined
}

/** What hooks added to the engine's own result of an event. */
function additionsTo(event: string, e: Fields, result: Fields): [EffectKind, string, unknown][] {
  if (event === 'command.run') return [['answered', `the answer to /${e.command}`, result.text]]
  const rewritten = event.startsWith('prompt.') && result.text !== e.text ? result.text : undefined
  const added = typeof rewritten === 'string' ? rewritten.replace(String(e.text), '') : undefined
  return [
    ['told', 'what the model is told', [added, result.context, result.additionalContext].flat().join('\n')],
    ['answered', `the refusal of ${event}`, result.deny ?? result.drop ?? result.block],
  ]
}

export class BehaviourLog implements Detector {
  readonly #moments: Moment[] = []
  readonly #byMod = new Map<string, Behaviour>()

  #secrets: Secrets | undefined

  constructor(private readonly findings: Findings) {
    for (const mod of findings.plugins.keys()) {
      for (const [key, { json }] of findings.store.read(mod).entries)
        this.#add(mod, 'stored', `the stored "${key}"`, json, undefined)
    }
  }

  of(mod: string): Behaviour {
    return entry(this.#byMod, mod, () => new Behaviour(this.#moments))
  }

  observe(observer: SessionObserver): void {
    this.#secrets = observer.kernel.trace.secrets
    observer.onCall(/./, call => {
      const effect = effectOf(call)
      if (effect) this.#add(call.mod, ...effect, call.position)
    })
    observer.onCall(['state.set'], ({ mod, e, cause, position }) => {
      const isFromStart = isStart(cause) && !cause.tick
      this.of(mod).stateWrites.push({ key: String(e.key), at: this.findings.elapsed, position, isFromStart })
    })
    observer.onAnswer(['state.get'], ({ mod, e, position }, { value }) => {
      if (Object(value).value === undefined)
        this.of(mod).unsetReads.push({ key: String(e.key), at: this.findings.elapsed, position })
    })
    observer.onAnswer(['store.set', 'store.delete'], ({ mod, e, position }) => {
      const { json = '' } = this.findings.store.read(mod).entries.get(String(e.key)) ?? {}
      this.#add(mod, 'stored', `the stored "${e.key}"`, json, position)
    })
    observer.onTimer('armed', timer => {
      if (!timer.repeats) return
      this.of(timer.mod).timers.add(timer)
      this.of(timer.mod).armed.add(timer.site)
    })
    observer.onTimer('cancelled', timer => void this.of(timer.mod).timers.delete(timer))
    observer.on('unload', ({ mod, reason }) => {
      this.of(mod).timers.clear()
      if (reason === 'reload') return
      for (const place of this.of(mod).held('shown').keys()) this.#add(mod, 'shown', place, '', undefined)
    })
    this.#observeEvents(observer)
  }

  listen(screen: Screen): void {
    screen.listen(event => void (event.kind === 'drawn' && this.#addDrawing(event.drawing)))
  }

  #observeEvents(observer: SessionObserver): void {
    const open = new Map<number, Fields>()
    observer.on('dispatch', ({ id, event, e }) => {
      if (MOMENTS.has(event)) this.#moments.push({ event, e, at: this.findings.elapsed })
      if (!event.startsWith('ui.')) open.set(id, e)
    })
    observer.on('dispatched', ({ id, event, value }) => {
      const e = open.get(id)
      if (!e || !open.delete(id)) return
      // Which of several mods added to a result is not known, so it goes to the outermost.
      const [hook] = this.#hooksOn(event)
      if (!hook) return
      for (const [kind, place, text] of additionsTo(event, e, Object(value)))
        if (typeof text === 'string' && text.trim()) this.#add(hook.mod, kind, place, text.trim(), hook.position)
    })
  }

  #addDrawing({ tree, site }: Drawing): void {
    const parts = partsOf(tree)
    for (const { mod, position } of this.#hooksOn('ui.render')) {
      if (site.component === 'Pane') {
        if (site.plugin === mod) this.#add(mod, 'shown', `the pane ${site.requestId}`, textOf(tree ?? ''), position)
      } else if (site.component === 'AbovePrompt') {
        const own = parts.filter(({ part }) => part?.plugin === mod)
        this.#add(mod, 'shown', 'the band', own.map(textOf).join('\n'), position)
      }
    }
  }

  /** Each mod's first. */
  #hooksOn(event: string): { mod: string; position: Position }[] {
    return [...this.findings.plugins].flatMap(([mod, { scan }]) => {
      const hook = scan.hooks.find(each => hears(each.event, event))
      return hook ? [{ mod, position: hook.position }] : []
    })
  }

  #add(mod: string, kind: EffectKind, place: string, text: string, position: Position | undefined): void {
    // Before a message cuts a secret short, after which it could not be found.
    const hidden = this.#secrets?.hide(text) ?? text
    this.of(mod).effects.push({ kind, place, text: hidden, at: this.findings.elapsed, position })
  }
}
