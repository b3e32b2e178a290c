// The drawing part of a test's `$`. It runs in the test file's realm, and ui-host.ts answers it.
import { type Element, SURFACES, type Surface } from '../../api/elements.ts'
import type { Fields } from '../../api/methods.ts'
import { elementsOf, textOf } from '../../ui/tree.ts'

type Ask = (service: string, args?: unknown) => Promise<unknown>

interface Query {
  readonly type?: string
  readonly key?: string
  readonly text?: string | RegExp
  readonly in?: string
}

interface Found {
  readonly type: string
  readonly key: unknown
  readonly props: Readonly<Fields>
  readonly text: string
  readonly children: readonly unknown[]
}

/** These take their arguments to the host as they are. */
const ACTS = [
  ...['press', 'input', 'select', 'key', 'pointer', 'post', 'advance', 'setBeneath', 'resize'],
  ...['setWindowFocused', 'setMotionReduced', 'redraw', 'keepsBeneath', 'unmount'],
]

function search(tree: Element, { type, key, text }: Query): Found[] {
  return elementsOf(tree)
    .filter(element => element.type === (type ?? element.type))
    .filter(element => key === undefined || element.props?.key === key)
    .map(element => {
      const { type, props = {}, children = [] } = element
      return { type, key: props.key, props, text: textOf(element), children }
    })
    .filter(found => (text instanceof RegExp ? found.text.search(text) >= 0 : found.text.includes(text ?? '')))
}

export function kitUi({ ask }: { ask: Ask }): Fields {
  async function mount(target: Fields | undefined): Promise<Fields> {
    const { plugin, surface, component, props } = target ?? {}
    if (!SURFACES.includes(surface as Surface)) {
      throw new TypeError(`$.ui.mount needs a surface: one of ${SURFACES.join(', ')}`)
    }
    if (typeof plugin !== 'string' || typeof component !== 'string' || typeof props !== 'object' || props === null) {
      throw new TypeError('write $.ui.mount({ plugin, surface, component, props })')
    }
    const id = await ask('kit.ui.mount', target)
    const call = (method: string, ...args: unknown[]): Promise<unknown> => ask('kit.ui.mounted', { id, method, args })
    const drawn = async (scope?: Query): Promise<Element> => (await call('drawn', scope?.in)) as Element
    const findAll = async (query: Query = {}): Promise<Found[]> => search(await drawn(query), query)
    return {
      surface,
      drawn,
      findAll,
      find: async (query?: Query) => (await findAll(query))[0],
      ...Object.fromEntries(ACTS.map(method => [method, async (...args: unknown[]) => await call(method, ...args)])),
    }
  }

  const acting = (method: string) => async (target: unknown) => await ask('kit.ui.act', { method, target })
  return {
    mount,
    render: async (site: unknown) => await ask('kit.ui.render', site),
    press: acting('press'),
    input: acting('input'),
    select: acting('select'),
  }
}
