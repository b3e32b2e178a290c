import { COMPONENTS } from '../api/elements.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Failure } from '../kernel/trace.ts'
import type { State } from '../nouns/state.ts'
import { ACTS, type Act } from '../ui/acts.ts'
import { ClientRealms } from '../ui/client/realm.ts'
import { Drawings } from '../ui/drawings.ts'
import { focusMethod } from '../ui/pointing.ts'
import type { Site } from '../ui/site.ts'
import { Mounted, theOne } from './ui-mounted.ts'
import { unawaitedWork } from './waiting.ts'

export interface KitUiOptions {
  /** Fails the running test. */
  fail(failure: Failure): void
}

interface MountedCall {
  readonly id: number
  readonly method: keyof Mounted
  readonly args: unknown[]
}

interface ActCall {
  readonly method: keyof typeof ACTS
  readonly target: Partial<Site>
}

const addressOf = ({ component, requestId, surface }: Site): string => `${component} ${requestId} on ${surface}`

/** Nothing but drawing is answered beneath the test's hooks. */
function bareDrawings(kernel: Kernel, state: State): Drawings {
  const drawings = new Drawings(kernel, state, { isLazy: true })
  kernel.serve({
    'ui.invalidate': ({ event }: { event: string }) => void (event === 'ui.render' && drawings.invalidate()),
  })
  const unanswered = (): never => {
    throw kernel.unanswered('ui.focus')
  }
  kernel.define({ 'ui.focus': focusMethod(drawings, unanswered) })
  return drawings
}

/** Answers the drawing part of a test's `$` (kit/ui.ts), on one kernel. */
export function serveKitUi(kernel: Kernel, state: State, { fail }: KitUiOptions): { dispose(): void } {
  const drawings = bareDrawings(kernel, state)
  const mounts: Mounted[] = []
  /** What `$.ui.render` last drew at each address. It can be pressed, and is never drawn again unasked. */
  const rendered = new Map<string, Mounted>()
  const realms = new ClientRealms(kernel)

  // A session shrugs off a hook that throws as it draws. In a test the site would only be blank, with no word of why.
  const stopListening = kernel.trace.listen(
    failure => {
      const { event, where, mod, isCaught, code } = failure
      const isMods = kernel.mods.some(({ name, isPlugin }) => name === mod && isPlugin)
      if (event === 'ui.render' && where === 'hook' && isMods && !isCaught && code !== 'refused') fail(failure)
    },
    ['failure'],
  )

  kernel.provide('kit.ui.mount', async ({ plugin, ...target }: Site & { plugin: string }) => {
    const { surface, component, requestId = `mount-${mounts.length + 1}`, props, viewport } = target
    if (!Object.hasOwn(COMPONENTS, component)) throw new Error(`$.ui.mount: "${component}" is not a component`)
    const site = { surface, component, requestId, props, ...(viewport && { viewport }) }
    if (mounts.some(({ drawing }) => drawing.isMounted && addressOf(drawing.site) === addressOf(site))) {
      throw new Error(`$.ui.mount: ${addressOf(site)} is mounted already: unmount it, or name another requestId`)
    }
    rendered.get(addressOf(site))?.unmount()
    rendered.delete(addressOf(site))
    const mounted = new Mounted(kernel, drawings.mount(site), plugin, realms)
    const id = mounts.push(mounted) - 1
    try {
      await mounted.start()
    } catch (error) {
      mounted.unmount()
      throw error
    }
    return id
  })

  kernel.provide('kit.ui.mounted', ({ id, method, args }: MountedCall) => {
    const mounted = mounts[id] as Mounted
    return Reflect.apply(mounted[method] as () => unknown, mounted, args)
  })

  kernel.provide('kit.ui.render', async (site: Site | undefined) => {
    if (typeof site?.component !== 'string')
      throw new Error('write $.ui.render({ surface, component, requestId, props })')
    const mounted = new Mounted(kernel, drawings.mount(site), '', realms)
    await mounted.drawing.settled()
    rendered.get(addressOf(site))?.unmount()
    rendered.set(addressOf(site), mounted)
    return mounted.drawing.tree
  })

  kernel.provide('kit.ui.act', async ({ method, target }: ActCall) => {
    const act: Act = ACTS[method](target as never)
    const isMeant = ({ drawing: { site, isMounted } }: Mounted): boolean =>
      isMounted &&
      site.requestId === (target.requestId ?? site.requestId) &&
      site.surface === (target.surface ?? site.surface)
    for (const mounted of mounts.filter(isMeant)) await mounted.refresh()
    const meant = [...mounts, ...rendered.values()].filter(isMeant)
    const candidates = meant.flatMap(mounted => mounted.candidates(act))
    const result = await theOne(
      candidates,
      act,
      meant.flatMap(mounted => mounted.controlNames),
    ).run()
    await unawaitedWork(kernel)
    return result
  })

  return {
    dispose() {
      stopListening()
      for (const { drawing } of [...mounts, ...rendered.values()]) drawing.unmount()
      realms.dispose()
    },
  }
}
