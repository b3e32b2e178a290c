import type { Fields } from '../../api/methods.ts'
import type { Runtime } from '../../realm/protocol.ts'
import type { Act, ActAnswer } from '../protocol.ts'

type Edit = string | ((source: string) => string)

/** These take their arguments to the runner as they are. */
const ACTS = [
  ...['run', 'prompt', 'press', 'input', 'select', 'answer', 'advance', 'sleep'],
  ...['clear', 'setOptions', 'disable', 'enable', 'end', 'setFiles', 'setReplies'],
  ...['paint', 'readFile', 'calls', 'store', 'state'],
]

/** The test's handle on a session. Every act brings its fields up to date. */
export async function startSession({ ask }: Runtime, setup: unknown = {}): Promise<Fields> {
  const id = (await ask('kit.session.open', setup)) as number
  if (!id) throw new Error('startSession() is called inside a test')
  const lists: ActAnswer['added'] = { toasts: [], logs: [], failures: [] }
  const session: Fields = { ...lists }

  async function act(method: string, ...args: unknown[]): Promise<unknown> {
    const { value, error, added, facts } = (await ask('kit.session.act', {
      id,
      method,
      args,
    } satisfies Act)) as ActAnswer
    Object.assign(session, facts)
    for (const name of ['toasts', 'logs', 'failures'] as const) for (const text of added[name]) lists[name].push(text)
    if (error !== undefined) throw new Error(`${method}: ${error}`)
    return value
  }

  for (const method of ACTS) session[method] = async (...args: unknown[]) => await act(method, ...args)
  session.reload = async (edits: Record<string, Edit> = {}) => {
    const texts: Fields = {}
    for (const [file, edit] of Object.entries(edits)) {
      const source = (await act('source', file)) as string
      texts[file] = typeof edit === 'function' ? edit(source) : edit
    }
    return await act('reload', texts)
  }
  await act('start')
  return session
}
