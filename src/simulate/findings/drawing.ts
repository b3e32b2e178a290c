import { type Element, TREE_LIMITS } from '../../api/elements.ts'
import { entry } from '../../base/maps.ts'
import { formatCount, formatDuration, SECOND } from '../../base/units.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { elementsOf } from '../../ui/tree.ts'
import { siteOf } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'

/** A line is wasteful once it has asked for this many redraws, this close together, and so few changed anything. */
const WASTE = { redraws: 50, apartMs: 2 * SECOND, usefulShare: 0.1 }
/** What a simulation has on show. Whether a hook on another component would draw anything new cannot be seen. */
const SHOWN = new Set<unknown>(['AbovePrompt', 'Pane'])

function charactersIn(tree: Element): number {
  const texts = elementsOf(tree).flatMap(({ type, props, children = [] }) => [
    ...children,
    type === 'Markdown' ? props?.text : type === 'Code' ? props?.source : '',
  ])
  return texts.reduce((sum: number, text) => sum + (typeof text === 'string' ? text.length : 0), 0)
}

/** `drawing-cut` and `element-not-on-surface`: a tree is accepted, and a part of it is not shown. */
export function lostDrawing(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.onHandled('ui.render', handled => {
        const { e, result, beneath } = handled
        if (!result || result.text.length <= TREE_LIMITS.characters || result.text === beneath?.text) return
        const characters = charactersIn(result.value as Element)
        if (characters <= TREE_LIMITS.characters) return
        const what = `Its ${e.value.component} grew to ${formatCount(characters)} characters`
        const message = `${what}, and all after the first ${formatCount(TREE_LIMITS.characters)} is not drawn`
        findings.find('drawing-cut', observer.placeOf(handled), () => message)
      })
      observer.on('undrawable', record => {
        const message = `The ${record.surface} has no ${record.element}, so nothing is drawn in its place`
        findings.find('element-not-on-surface', record, () => message)
      })
    },
  }
}

/** Handlers and the engine's own nodes are numbered afresh in every draw. */
const NUMBERS = /"(handle|ref)":\d+/g

const isSameTree = (tree: string, before: string | undefined): boolean =>
  tree === before || (tree.search(NUMBERS) >= 0 && tree.replace(NUMBERS, '') === before?.replace(NUMBERS, ''))

interface Invalidations {
  readonly first: TraceRecord<'call'>
  count: number
  lastAt: number
  /** How many were followed by a new tree. */
  useful: number
}

/** `needless-redraws`: a fast timer invalidates every mod's drawing, and its own nearly always comes out the same. */
export function needlessRedraws(findings: Findings): Detector {
  return {
    observe(observer) {
      const bySite = new Map<string, Invalidations>()
      /** By mod, the line whose redraw has not yet changed anything. */
      const pending = new Map<string, Invalidations>()
      /** By mod, component and id. */
      const trees = new Map<string, Map<unknown, Map<unknown, string>>>()
      const drawers = new Set<string>()

      const isAllShown = (mod: string): boolean =>
        observer.kernel.hooks
          .hearing('ui.render')
          .filter(hook => hook.mod.name === mod)
          .every(({ matcher }) => (matcher?.component ? SHOWN.has(matcher.component) : drawers.has(mod)))

      observer.onCall(['ui.invalidate'], call => {
        const { mod, e, cause, position, time } = call
        if (e.event !== 'ui.render' || !cause.tick) return
        const site = entry(bySite, siteOf(mod, position), () => ({ first: call, count: 0, lastAt: time, useful: 0 }))
        site.count++
        site.lastAt = time
        if (isAllShown(mod)) pending.set(mod, site)
        else site.useful++
      })
      observer.onHandled('ui.render', ({ mod, e, result, beneath }) => {
        if (bySite.size === 0 || !result) return
        const isOwn = result.text !== beneath?.text
        if (isOwn) drawers.add(mod)
        const tree = isOwn ? result.text : ''
        const byComponent = entry(trees, mod, () => new Map())
        const byId = entry(byComponent, e.value.component, () => new Map())
        const site = pending.get(mod)
        if (site && !isSameTree(tree, byId.get(e.value.requestId)) && pending.delete(mod)) site.useful++
        byId.set(e.value.requestId, tree)
      })
      observer.atEnd(() => {
        for (const { first, count, lastAt, useful } of bySite.values()) {
          const apartMs = (lastAt - first.time) / (count - 1)
          if (count < WASTE.redraws || apartMs > WASTE.apartMs || useful > count * WASTE.usefulShare) continue
          const what = `It had every mod's drawing redrawn ${formatCount(count)} times in ${formatDuration(lastAt - first.time)}`
          const message = `${what}, and ${formatCount(count - useful)} of those left its own as it was`
          findings.find('needless-redraws', first, () => message, { at: first.time - findings.from })
        }
      })
    },
  }
}
