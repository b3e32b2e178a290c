import type { PressedLink, RenderComponent, ResultOf, UiInputArgument } from 'claude-code'
import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { GuestError } from '../kernel/mods/realm-task.ts'
import type { Site } from './site.ts'
import { elementsOf } from './tree.ts'

/** A Button, Input or Select, or a Markdown that answers its links. */
export interface Control {
  readonly plugin: string
  readonly key: string
  readonly element: Element
}

export type ActResult = ResultOf[Act['event']]

/** What the person does to a control: the event, the element that takes it, and what it adds to `e`. */
export type Act = Address & { readonly type: Element['type'] } & (
    | { readonly event: 'ui.press'; readonly fields: { link?: PressedLink } }
    | { readonly event: 'ui.input'; readonly fields: Pick<UiInputArgument, 'kind' | 'value'> }
    | { readonly event: 'ui.select'; readonly fields: Pick<UiInputArgument, 'value'> }
  )

interface Address {
  readonly plugin: string
  readonly key: string
}

export type PressTarget = Address & { readonly link?: PressedLink }
export type InputTarget = Address & { readonly text: string; readonly kind?: UiInputArgument['kind'] }
export type SelectTarget = Address & { readonly value: string }

export const ACTS = {
  press: ({ plugin, key, link }: PressTarget): Act => ({
    event: 'ui.press',
    type: link ? 'Markdown' : 'Button',
    plugin,
    key,
    fields: link ? { link } : {},
  }),
  input: ({ plugin, key, text, kind = 'submit' }: InputTarget): Act => ({
    event: 'ui.input',
    type: 'Input',
    plugin,
    key,
    fields: { kind, value: text },
  }),
  select: ({ plugin, key, value }: SelectTarget): Act => ({
    event: 'ui.select',
    type: 'Select',
    plugin,
    key,
    fields: { value },
  }),
}

export function controlsOf(tree: Element | undefined): Control[] {
  const controls: Control[] = []
  for (const element of elementsOf(tree))
    if (element.press) controls.push({ plugin: element.press.plugin, key: element.props?.key as string, element })
  return controls
}

export const takes = ({ plugin, key, element }: Control, act: Act): boolean =>
  plugin === act.plugin && key === act.key && element.type === act.type

/** Whether the control offers the option or the link that was chosen. */
function offers({ props = {} }: Element, { event, fields }: Act): boolean {
  if (event === 'ui.select') return (props.options as Fields[]).some(option => option.value === fields.value)
  return event === 'ui.input' || ((props.pressableLinks as unknown[] | undefined)?.includes(fields.link?.href) ?? true)
}

/** Raises an act as something that the person asked of its plugin. The control's handler, `run`, is the bottom. */
export function perform(
  kernel: Kernel,
  { surface, component, requestId }: Site,
  { element }: Control,
  act: Act,
  run: (e: Fields, cause: Cause) => MaybeAsync<unknown>,
): MaybeAsync<ActResult | undefined> {
  if (!offers(element, act)) return undefined
  const { event, plugin, key, fields } = act
  const cause = Cause.asked(plugin, `${element.type} ${key}`)
  const e = { plugin, element: key, component: component as RenderComponent, requestId, surface, ...fields }
  const core = (passed: { element: string; value?: string }): SyncPromise<ActResult> => {
    const result = { element: passed.element, ...(event !== 'ui.press' && { value: passed.value }) }
    return attempt(() => run(passed, cause)).map(() => result)
  }
  const done = kernel.raise(event, e, { cause, core })
  const close = (): void => cause.close()
  done.listen(close, close)
  return done.map((result): ActResult | undefined => result)
}

/** Runs a control's handler. What it throws is reported with its place, and then fails the act. */
export function runHandler(mod: Mod, handle: number, event: string, e: Fields, cause: Cause): SyncPromise<unknown> {
  const done = mod.kernel.invoke(mod, handle, [e], cause, true)
  done.listen(
    () => {},
    error => {
      if (error instanceof GuestError) mod.report({ where: 'control', kind: 'throw', event, error: error.facts, cause })
    },
  )
  return done
}
