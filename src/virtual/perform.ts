import { messageOf } from '../base/errors.ts'
import type { SessionAction } from './actions.ts'
import type { VirtualSession } from './session.ts'

/** Gives nothing where the action uses no control. */
function controlOf({ press, input, select }: SessionAction) {
  if (press !== undefined) return { type: 'Button', name: press } as const
  if (input) return { type: 'Input', name: input.key } as const
  return select && ({ type: 'Select', name: select.key } as const)
}

async function useControl({ display }: VirtualSession, action: SessionAction): Promise<string | undefined> {
  const { type, name } = controlOf(action) as NonNullable<ReturnType<typeof controlOf>>
  const { input, select } = action
  const control = display.control(type, name)
  if (!control) return `no ${type === 'Button' ? 'button' : type} with that key or label was drawn`
  const { drawing, plugin, key } = control
  try {
    if (input) await drawing.input({ plugin, key, text: input.text })
    else if (select) await drawing.select({ plugin, key, value: select.value })
    else await drawing.press(control)
    return undefined
  } catch (error) {
    return `its handler failed: ${messageOf(error)}`
  }
}

async function closePane({ session: { screen } }: VirtualSession): Promise<string | undefined> {
  const { shown } = screen.panes
  if (!shown) return 'no pane was on show'
  await screen.closePane(shown.id)
  return undefined
}

/** Does what the person does, and resolves when that is over. Says why, if it could not be done. */
export async function perform(opened: VirtualSession, action: SessionAction): Promise<string | undefined> {
  const { session } = opened
  const { prompt, command, reply, answer, reload, options, disable, enable } = action
  if (answer !== undefined) return opened.answer(answer) ? undefined : 'no question was open'
  if (action.interrupt) {
    const { isWorking } = session.agent
    session.agent.interrupt()
    return isWorking ? undefined : 'no turn was running'
  }
  await session.ready()
  if (controlOf(action)) return useControl(opened, action)
  if (action.closePane) return closePane(opened)
  if (action.resume) return (await opened.resume()) ? undefined : 'no earlier conversation was saved'
  if (command !== undefined && !(await session.commands.resolve(command))) return 'no mod had registered that command'
  const line = prompt ?? command
  if (line !== undefined) await opened.submit(line, reply)
  else if (reload) await session.reload(reload === true ? undefined : reload)
  else if (options) await opened.setOptions(options)
  else if (disable) await opened.setEnabled(disable === true ? opened.names : [disable], false)
  else if (enable) await opened.setEnabled(enable === true ? opened.names : [enable], true)
  else if (action.clear) await session.clear()
  return undefined
}
