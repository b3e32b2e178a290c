// `$.ui.blit`, `focus` and `scroll`: calls that point at something that the mod has drawn.
import type { Fields } from '../api/methods.ts'
import type { Call, Handler } from '../kernel/call.ts'
import { andThen } from '../kernel/later.ts'
import type { Drawing } from './drawing.ts'
import { NO_SURFACE } from './events.ts'
import { faultInImage, faultInRaster } from './pictures.ts'
import type { Screen } from './screen.ts'
import { elementsOf } from './tree.ts'

interface Target extends Fields {
  readonly requestId: string
  readonly key: string
}

interface Scroll {
  readonly to: 'start' | 'end' | { readonly key?: string }
  readonly in?: string
}

export function pointingCalls(screen: Screen): Record<string, Handler> {
  const deny = (reason: string): object => ({ deny: screen.surface ? reason : `${NO_SURFACE}; ${reason}` })

  /** The caller's own panes, and the band that all plugins share. */
  const drawingsOf = (call: Call, id: string | undefined): Drawing[] =>
    [...screen.sites.drawings].filter(
      ({ site }) => site.requestId === (id ?? site.requestId) && (site.plugin ?? call.mod.name) === call.mod.name,
    )

  return {
    'ui.blit': ({ requestId, key, ...change }: Target, call) => {
      const [drawing] = drawingsOf(call, requestId)
      const type = 'source' in change ? 'Image' : 'Raster'
      const element = elementsOf(drawing?.tree).find(
        ({ props, raster, image }) =>
          props?.key === key && (type === 'Image' ? image : raster)?.plugin === call.mod.name,
      )
      if (!drawing || !element?.props)
        return deny(`no ${type} of its own is mounted under key "${key}" in ${requestId}`)
      const { columns, rows } = element.props
      if ((change.columns ?? columns) !== columns || (change.rows ?? rows) !== rows) {
        return deny(`it is mounted at ${columns} by ${rows}, and a resize needs a redraw`)
      }
      const props = { ...element.props, ...(type === 'Image' ? { source: change.source } : { cells: change.cells }) }
      const fault = type === 'Image' ? faultInImage(props) : faultInRaster(props)
      if (fault) return deny(fault)
      drawing.repaint(element, props)
      return {}
    },

    'ui.focus': ({ requestId, key }: Target, call) => {
      const plugin = call.mod.name
      const pane = screen.panes.find(({ id }) => id === requestId)
      const [drawing] = drawingsOf(call, requestId)
      if (pane ? pane.plugin !== plugin : !drawing) return deny("not this plugin's site")
      if (!(pane?.isFocused ?? drawing?.site.props.isFocused)) return deny('the site does not hold the keys')
      return andThen(
        // A hook that is drawing cannot wait for its own tree.
        () => (call.isInside('ui.render') ? undefined : drawing?.settled()),
        () => {
          // A pane that has only just opened is not mounted yet, so the front end keeps the wish until it is.
          const isDrawn = drawing?.controls().some(control => control.plugin === plugin && control.key === key) ?? true
          if (!isDrawn) return deny(`it draws no control keyed "${key}" there`)
          screen.emit({ kind: 'focus', requestId, plugin, key })
          return {}
        },
      )
    },

    'ui.scroll': ({ to, in: requestId }: Scroll, call) => {
      const key = typeof to === 'object' ? to.key : undefined
      const holdsTarget = ({ tree }: Drawing): boolean =>
        typeof to === 'string'
          ? requestId !== undefined
          : elementsOf(tree).some(({ props }) => key && props?.key === key)
      const drawing = drawingsOf(call, requestId).find(holdsTarget)
      if (!drawing) return deny(key === undefined ? "not this plugin's site" : `it draws nothing keyed "${key}"`)
      screen.emit({
        kind: 'scroll',
        requestId: drawing.site.requestId,
        to: key === undefined ? (to as 'end') : { key },
      })
      return {}
    },
  }
}
