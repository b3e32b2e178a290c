import { isDeepStrictEqual } from 'node:util'
import { type Element, type Node, TREE_LIMITS } from '../../api/elements.ts'
import { entry } from '../../base/maps.ts'
import { formatCount, formatDuration, SECOND } from '../../base/units.ts'
import type { Hook } from '../../kernel/chain/hooks.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { siteOf } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'

/** A line is wasteful once it has asked for this many redraws, this close together, and so few changed anything. */
const WASTE = { redraws: 50, apartMs: 2 * SECOND, usefulShare: 0.1 }
/** What a simulation has on show. Whether a hook on another component would draw anything new cannot be seen. */
const SHOWN = new Set<unknown>(['AbovePrompt', 'Pane'])

function charactersIn(node: Node): number {
  if (typeof node === 'string') return node.length
  const { type, props, children = [] } = node
  const own = type === 'Markdown' ? props?.text : type === 'Code' ? props?.source : ''
  return children.reduce((sum: number, child) => sum + charactersIn(child), typeof own === 'string' ? own.length : 0)
}

/** `drawing-cut` and `element-not-on-surface`: a tree is accepted, and a part of it is not shown. */
export function lostDrawing(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.onHandled('ui.render', handled => {
        const { e, result, beneath } = handled
        if (!result || result.equals(beneath)) return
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

/** Handlers and the engine's own nodes are numbered afresh in every draw, and that changes nothing. */
function looksSame(node: Node, before: Node | undefined): boolean {
  if (node === before) return true
  if (typeof node === 'string' || typeof before !== 'object') return false
  const { children = [], type, props, hover } = node
  return (
    children.length === (before.children?.length ?? 0) &&
    children.every((child, at) => looksSame(child, before.children?.[at])) &&
    type === before.type &&
    (props === before.props || isDeepStrictEqual(props, before.props)) &&
    (hover === before.hover || isDeepStrictEqual(hover, before.hover))
  )
}

interface Invalidations {
  readonly first: TraceRecord<'call'>
  count: number
  lastAt: number
  /** How many were followed by a new tree. */
  useful: number
}

/** A mod that invalidates or draws. */
interface Drawer {
  hasDrawn: boolean
  /** The line whose redraw has not yet changed anything. */
  pending: Invalidations | undefined
  /** By component and id. A tree that it only passed on is empty. */
  readonly trees: Map<unknown, Map<unknown, Node>>
}

const newDrawer = (): Drawer => ({ hasDrawn: false, pending: undefined, trees: new Map() })

/** `needless-redraws`: a fast timer invalidates every mod's drawing, and its own nearly always comes out the same. */
export function needlessRedraws(findings: Findings): Detector {
  return {
    observe(observer) {
      const bySite = new Map<string, Invalidations>()
      const drawers = new Map<string, Drawer>()

      function isAllShown(mod: string, drawer: Drawer): boolean {
        const isShown = ({ matcher }: Hook): boolean =>
          matcher?.component ? SHOWN.has(matcher.component) : drawer.hasDrawn
        return observer.kernel.hooks.hearing('ui.render').every(hook => hook.mod.name !== mod || isShown(hook))
      }

      observer.onCaller(({ mod, method, position }) => {
        if (method !== 'ui.invalidate') return undefined
        const drawer = entry(drawers, mod, newDrawer)
        let site: Invalidations | undefined
        function onCall(call: TraceRecord<'call'>): void {
          if (call.e.event !== 'ui.render' || !call.cause.tick) return
          site ??= entry(bySite, siteOf(mod, position), () => ({ first: call, count: 0, lastAt: 0, useful: 0 }))
          site.count++
          site.lastAt = call.time
          if (isAllShown(mod, drawer)) drawer.pending = site
          else site.useful++
        }
        return { onCall }
      })
      observer.onHandled('ui.render', ({ mod, e, result, beneath }) => {
        if (bySite.size === 0 || !result) return
        const drawer = entry(drawers, mod, newDrawer)
        const tree = result.equals(beneath) ? '' : (result.value as Element)
        const byId = entry(drawer.trees, e.value.component, () => new Map())
        drawer.hasDrawn ||= tree !== ''
        if (drawer.pending && !looksSame(tree, byId.get(e.value.requestId))) {
          drawer.pending.useful++
          drawer.pending = undefined
        }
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
