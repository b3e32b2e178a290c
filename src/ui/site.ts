import type { RenderViewport } from 'claude-code'
import { COMPONENTS, type Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { accepts, type Hook } from '../kernel/chain/hooks.ts'
import { Packet } from '../kernel/chain/packet.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { matches } from '../realm/matcher.ts'
import type { Place } from './rules.ts'

/** One instance of a component on a surface: the `e` of `ui.render`. */
export interface Site extends Place {
  readonly requestId: string
  readonly props: Readonly<Fields>
  /** The plugin that opened the pane. */
  readonly plugin?: string
  readonly viewport?: RenderViewport
}

/** Who hears of a draw, and what they last drew. It stays the same until the site or the hooks change. */
export interface Audience {
  readonly hooks: readonly Hook[]
  /** The site or, where each plugin draws apart, one event for each plugin that may. */
  readonly events: readonly Packet<Site>[]
  readonly isPerPlugin: boolean
  readonly isDialog: boolean
  /** A change of hooks, or an invalidation, may change what is drawn. */
  readonly isHooked: boolean
  /** A hook may choose among the plugins' rows. */
  readonly isListHooked: boolean
  /** Each mod's latest tree that kept the rules. */
  readonly sound: Map<Mod, { tree: Element; readonly isInteractive: boolean }>
  /** The site's latest tree, and what it was finished to. */
  latest: { readonly tree: Element; readonly finished: Element } | undefined
}

const audiences = new WeakMap<Site, Audience>()

const mayTake = ({ matcher }: Hook, component: string | undefined): boolean =>
  component !== undefined && (matcher?.component === undefined || matches(matcher.component, component))

const takesSite = (hook: Hook, site: Site): boolean =>
  mayTake(hook, site.component) &&
  accepts(hook, 'ui.render', { ...site, ...(COMPONENTS[site.component]?.isPerPlugin && { plugin: hook.mod.name }) })

/** Whether a hook may take part in drawing the site. */
export const isHooked = ({ hooks }: Kernel, site: Site): boolean =>
  hooks.hearing('ui.render').some(hook => takesSite(hook, site))

export function audienceOf(kernel: Kernel, site: Site): Audience {
  const hooks = kernel.hooks.hearing('ui.render')
  const known = audiences.get(site)
  if (known?.hooks === hooks) return known
  const { isPerPlugin = false, isDialog = false, list } = COMPONENTS[site.component] ?? {}
  const plugins = new Set(hooks.filter(hook => takesSite(hook, site)).map(hook => hook.mod.name))
  const audience = {
    hooks,
    events: (isPerPlugin ? [...plugins].map(plugin => ({ ...site, plugin })) : [site]).map(e => Packet.of(e)),
    isPerPlugin,
    isDialog,
    isHooked: isPerPlugin || plugins.size > 0,
    isListHooked: hooks.some(hook => mayTake(hook, list)),
    sound: new Map(),
    latest: undefined,
  }
  audiences.set(site, audience)
  return audience
}
