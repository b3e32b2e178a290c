// `$.ui.blit`, `focus` and `scroll`: calls that point at something that the mod has drawn.
import type { Fields } from '../api/methods.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen, type MaybeAsync } from '../kernel/loop/sync-promise.ts'
import type { Drawing } from './drawing.ts'
import type { Drawings } from './drawings.ts'
import { NO_SURFACE } from './events.ts'
import { checkImage, checkRaster } from './pictures.ts'
import type { Screen } from './screen.ts'
import { elementsOf } from './tree.ts'

interface Target extends Fields {
  readonly requestId: string
  readonly key: string
}

interface Focus {
  readonly requestId: string
  readonly plugin: string
  readonly element: string
}

interface Scroll {
  readonly to: 'start' | 'end' | { readonly key?: string }
  readonly in?: string
}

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
export function interceptFocus(
  kernel: Kernel,
  drawings: Drawings,
  elsewhere: (e: Focus, call: Call) => MaybeAsync<unknown>,
): void {
  kernel.intercept({
    'ui.focus': ({ requestId, key }: Target, call, proceed) => {
      const { name } = call.mod
      const e = { requestId, plugin: name, element: key, origin: { kind: 'plugin', name } }
      const [drawing] = drawingsOf(drawings, call, requestId)
      return drawing ? proceed({ component: drawing.site.component, ...e }) : elsewhere(e, call)
    },
  })
}

function blit({ drawings }: Screen, { requestId, key, ...change }: Target, call: Call): Denial {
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
  const props = { ...element.props, ...(type === 'Image' ? { source: change.source } : { cells: change.cells }) }
  const fault = type === 'Image' ? checkImage(props) : checkRaster(props)
  if (!fault) drawing.repaint(element, props)
  return fault
}

function focus(screen: Screen, { requestId, plugin, element: key }: Focus, call: Call): MaybeAsync<Denial> {
  const pane = screen.panes.find(({ id }) => id === requestId)
  const [drawing] = drawingsOf(screen.drawings, call, requestId)
  if (pane ? pane.plugin !== plugin : !drawing) return NOT_ITS_SITE
  if (!(pane?.isFocused ?? drawing?.site.props.isFocused)) return 'the site does not hold the keys'
  return andThen(
    // A hook that is drawing cannot wait for its own tree.
    () => (call.isInside('ui.render') ? undefined : drawing?.settled()),
    (): Denial => {
      // A pane that has only just opened is not mounted yet, so the front end keeps the wish until it is.
      const isDrawn = drawing?.controls().some(control => control.plugin === plugin && control.key === key) ?? true
      if (isDrawn) screen.emit({ kind: 'focus', requestId, plugin, key })
      return isDrawn ? undefined : `it draws no control keyed "${key}" there`
    },
  )
}

function scroll(screen: Screen, { to, in: requestId }: Scroll, call: Call): Denial {
  const key = typeof to === 'object' ? to.key : undefined
  const holdsTarget = ({ tree }: Drawing): boolean =>
    typeof to === 'string' ? requestId !== undefined : elementsOf(tree).some(({ props }) => key && props?.key === key)
  const drawing = drawingsOf(screen.drawings, call, requestId).find(holdsTarget)
  if (!drawing) return key === undefined ? NOT_ITS_SITE : `it draws nothing keyed "${key}"`
  screen.emit({
    kind: 'scroll',
    requestId: drawing.site.requestId,
    to: typeof to === 'string' ? to : { key: key as string },
  })
  return undefined
}

export function servePointing(kernel: Kernel, screen: Screen): void {
  const answering =
    <E>(work: (screen: Screen, e: E, call: Call) => MaybeAsync<Denial>) =>
    (e: E, call: Call): MaybeAsync<object> =>
      andThen(
        () => work(screen, e, call),
        (deny): object => (deny === undefined ? {} : { deny: screen.surface ? deny : `${NO_SURFACE}; ${deny}` }),
      )
  kernel.serve({ 'ui.blit': answering(blit), 'ui.focus': answering(focus) })
  interceptFocus(kernel, screen.drawings, answering(focus))
  // No hook hears it: the `ui.scroll` event counts rows, which only a front end that has laid the tree out knows.
  kernel.intercept({ 'ui.scroll': answering(scroll) })
}
