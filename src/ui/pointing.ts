// `$.ui.blit`, `focus` and `scroll`: calls that point at something that the mod has drawn.
import type { UiBlitArgs, UiFocusArgs, UiFocusInput, UiScrollArgs } from 'claude-code'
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
    const isDrawn = drawing?.controls().some(control => control.plugin === plugin && control.key === key) ?? true
    if (isDrawn) screen.emit({ kind: 'focus', requestId, plugin, key })
    return isDrawn ? undefined : `it draws no control keyed "${key}" there`
  })
}

function scroll(screen: Screen, { to, in: requestId }: UiScrollArgs, call: Call): Denial {
  const key = typeof to === 'object' && 'key' in to ? to.key : undefined
  const holdsTarget = ({ tree }: Drawing): boolean =>
    typeof to === 'string' ? requestId !== undefined : elementsOf(tree).some(({ props }) => key && props?.key === key)
  const drawing = drawingsOf(screen.drawings, call, requestId).find(holdsTarget)
  if (!drawing) return key === undefined ? NOT_ITS_SITE : `it draws nothing keyed "${key}"`
  screen.emit({ kind: 'scroll', requestId: drawing.site.requestId, to: to as ScrollTarget })
  return undefined
}

const answering =
  <E>(screen: Screen, work: (screen: Screen, e: E, call: Call) => MaybeAsync<Denial>) =>
  (e: E, call: Call): MaybeAsync<{ deny?: string }> =>
    attempt(() => work(screen, e, call)).map(deny =>
      deny === undefined ? {} : { deny: screen.surface ? deny : `${NO_SURFACE}; ${deny}` },
    )

export const pointingHandlers = (screen: Screen) =>
  ({ 'ui.blit': answering(screen, blit), 'ui.focus': answering(screen, focus) }) satisfies Handlers

export const pointingMethods = (screen: Screen) =>
  ({
    'ui.focus': focusMethod(screen.drawings, answering(screen, focus)),
    // No hook hears it: the `ui.scroll` event counts rows, which only a front end that has laid the tree out knows.
    'ui.scroll': { send: (_, call, __, args: UiScrollArgs) => answering(screen, scroll)(args, call) },
  }) satisfies Methods
