// `$.ui.blit`, `focus` and `scroll`: calls that point at something that the mod has drawn.
import type {
  SiteScroll,
  UiBlitArgs,
  UiFocusArgs,
  UiFocusInput,
  UiScrollArgs,
  UiScrollInput,
  UiScrollResult,
} from 'claude-code'
import type { Element } from '../api/elements.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { HandlerOf, Handlers, MethodOf, Methods } from '../kernel/events.ts'
import { attempt, type MaybeAsync } from '../kernel/loop/sync-promise.ts'
import type { Drawing } from './drawing.ts'
import type { Drawings } from './drawings.ts'
import { NO_SURFACE, type ScrollTarget } from './events.ts'
import { checkImage, checkRaster } from './pictures.ts'
import type { Screen } from './screen.ts'
import { elementsOf } from './tree.ts'

/** Why a call did nothing, if it did nothing. */
type Denial = string | undefined

const NOT_ITS_SITE = "not this plugin's site"

/** The caller's own panes, and the band that all plugins share. */
function drawingsOf({ mounted }: Drawings, { mod }: Call, requestId: string | undefined): Drawing[] {
  return [...mounted].filter(
    ({ site }) => site.requestId === (requestId ?? site.requestId) && (site.plugin ?? mod.name) === mod.name,
  )
}

/** Hooks hear `$.ui.focus` as the ring being about to move. `elsewhere` answers for a site that is not mounted. */
export const focusMethod = (drawings: Drawings, elsewhere: HandlerOf<'ui.focus'>): MethodOf<'ui.focus'> => ({
  prepare({ requestId, key }: UiFocusArgs, call) {
    const [drawing] = drawingsOf(drawings, call, requestId)
    const component = drawing?.site.component as UiFocusInput['component']
    return { component, requestId, plugin: call.mod.name, element: key, origin: call.origin }
  },
  send: (e, call, proceed) => (e.component ? proceed(e) : elsewhere(e, call)),
})

function blit({ drawings }: Screen, { requestId, key, ...change }: UiBlitArgs, call: Call): Denial {
  const [drawing] = drawingsOf(drawings, call, requestId)
  const type = 'source' in change ? 'Image' : 'Raster'
  const element = elementsOf(drawing?.tree).find(
    ({ props, raster, image }) => props?.key === key && (type === 'Image' ? image : raster)?.plugin === call.mod.name,
  )
  if (!drawing || !element?.props) return `no ${type} of its own is mounted under key "${key}" in ${requestId}`
  const { columns, rows } = element.props
  if ((change.columns ?? columns) !== columns || (change.rows ?? rows) !== rows) {
    return `it is mounted at ${columns} by ${rows}, and a resize needs a redraw`
  }
  const props = { ...element.props, ...('source' in change ? { source: change.source } : { cells: change.cells }) }
  const fault = type === 'Image' ? checkImage(props) : checkRaster(props)
  if (!fault) drawing.repaint(element, props)
  return fault
}

function focus(screen: Screen, e: UiFocusInput, call: Call): MaybeAsync<Denial> {
  const { requestId, plugin = '', element: key = '' } = e
  const pane = screen.panes.list.find(({ id }) => id === requestId)
  const [drawing] = drawingsOf(screen.drawings, call, requestId)
  if (pane ? pane.plugin !== plugin : !drawing) return NOT_ITS_SITE
  if (!(pane?.isFocused ?? drawing?.site.props.isFocused)) return 'the site does not hold the keys'
  // A hook that is drawing cannot wait for its own tree.
  return attempt(() => (call.isInside('ui.render') ? undefined : drawing?.settled())).map(() => {
    // A pane that has only just opened is not mounted yet, so the front end keeps the wish until it is.
    const takesFocus = ({ props, press, client }: Element): boolean =>
      props?.key === key && (press ?? (pane?.placement === 'full' ? client : undefined))?.plugin === plugin
    const isDrawn = !drawing || elementsOf(drawing.tree).some(takesFocus)
    if (isDrawn) screen.emit({ kind: 'focus', requestId, plugin, key })
    return isDrawn ? undefined : `it draws no control keyed "${key}" there`
  })
}

function scroll(screen: Screen, requestId: string, to: ScrollTarget): UiScrollResult {
  screen.emit({ kind: 'scroll', requestId, to })
  return {}
}

/** Hooks hear `$.ui.scroll` in rows. Where nothing is painted, the tree is taken to fit. */
const scrollMethod = (screen: Screen): MethodOf<'ui.scroll'> => ({
  send(_, call, proceed, { to, in: named, block }: UiScrollArgs) {
    const key = typeof to === 'object' && 'key' in to ? to.key : undefined
    const holdsTarget = ({ tree }: Drawing): boolean =>
      typeof to === 'string' ? named !== undefined : elementsOf(tree).some(({ props }) => key && props?.key === key)
    const drawing = drawingsOf(screen.drawings, call, named).find(holdsTarget)
    if (!drawing) return answering(screen, () => (key ? `it draws nothing keyed "${key}"` : NOT_ITS_SITE))(to, call)

    const { component, requestId, props } = drawing.site
    const target = key === undefined ? (to as ScrollTarget) : { key, ...(block && { block }) }
    const rows = (props.scroll as SiteScroll | undefined)?.bodyRows ?? 0
    const window = drawing.window?.() ?? { offset: 0, bodyRows: rows, contentRows: rows, offsetOf: () => 0 }
    const { bodyRows, contentRows } = window
    const offset = window.offsetOf(target)
    // The target itself, where it can be, since the tree may grow before it is painted.
    const move = (passed: UiScrollInput) => scroll(screen, requestId, passed.offset === offset ? target : passed.offset)
    const e = { component, requestId, offset, by: offset - window.offset, bodyRows, contentRows, origin: call.origin }
    return component === 'Pane' || component === 'AbovePrompt'
      ? proceed(e as UiScrollInput, move)
      : { deny: NOT_ITS_SITE }
  },
})

const answering =
  <E>(screen: Screen, work: (screen: Screen, e: E, call: Call) => MaybeAsync<Denial>) =>
  (e: E, call: Call): MaybeAsync<{ deny?: string }> =>
    attempt(() => work(screen, e, call)).map(deny =>
      deny === undefined ? {} : { deny: screen.surface ? deny : `${NO_SURFACE}; ${deny}` },
    )

export const pointingHandlers = (screen: Screen) =>
  ({
    'ui.blit': answering(screen, blit),
    'ui.focus': answering(screen, focus),
    'ui.scroll': ({ requestId, offset }) => scroll(screen, requestId, offset),
  }) satisfies Handlers

export const pointingMethods = (screen: Screen) =>
  ({
    'ui.focus': focusMethod(screen.drawings, answering(screen, focus)),
    'ui.scroll': scrollMethod(screen),
  }) satisfies Methods
