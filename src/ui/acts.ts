import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen, type MaybeAsync, type SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { GuestError } from '../kernel/mods/realm-task.ts'
import type { Site } from './pass.ts'
import { elementsOf } from './tree.ts'

/** A Button, Input or Select, or a Markdown that answers its links. */
export interface Control {
  readonly plugin: string
  readonly key: string
  readonly element: Element
}

export interface ActResult {
  readonly element: string
  readonly value?: string
}

/** What the person does to a control: the event, the element that takes it, and what it adds to `e`. */
export interface Act {
  readonly event: 'ui.press' | 'ui.input' | 'ui.select'
  readonly type: Element['type']
  readonly plugin: string
  readonly key: string
  readonly fields: Fields
}

interface Address {
  readonly plugin: string
  readonly key: string
}

export type PressTarget = Address & { readonly link?: { readonly href: string } }
export type InputTarget = Address & { readonly text: string; readonly kind?: 'change' | 'submit' }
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
  return elementsOf(tree).flatMap(element =>
    element.press ? { plugin: element.press.plugin, key: element.props?.key as string, element } : [],
  )
}

export const takes = ({ plugin, key, element }: Control, act: Act): boolean =>
  plugin === act.plugin && key === act.key && element.type === act.type

/** Whether the control offers the option or the link that was chosen. */
function offers({ props = {} }: Element, { event, fields }: Act): boolean {
  if (event === 'ui.select') return (props.options as Fields[]).some(option => option.value === fields.value)
  return (props.pressableLinks as unknown[] | undefined)?.includes((fields.link as Fields).href) ?? true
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
  const e = { plugin, element: key, component, requestId, surface, ...fields }
  const core = (passed: Fields): SyncPromise<Fields> =>
    andThen(
      () => run(passed, cause),
      (): Fields =>
        event === 'ui.press' ? { element: passed.element } : { element: passed.element, value: passed.value },
    )
  const done = kernel.raiseUnchecked<ActResult | undefined>(event, e, { cause, core })
  const close = (): void => cause.close()
  done.listen(close, close)
  return done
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
