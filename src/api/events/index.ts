import type { AnyRow, Name } from '../row.ts'
import { AGENT } from './agent.ts'
import { CLASSIC } from './classic.ts'
import { COMMAND } from './command.ts'
import { CONFIG } from './config.ts'
import { FS } from './fs.ts'
import { MACHINE } from './machine.ts'
import { MODEL } from './model.ts'
import { PLUGIN } from './plugin.ts'
import { PROMPT } from './prompt.ts'
import { SESSION } from './session.ts'
import { STORE } from './store.ts'
import { TOOL } from './tool.ts'
import { UI } from './ui.ts'
import { VCS } from './vcs.ts'

const OF_TURNS = { ...AGENT, ...CLASSIC, ...MODEL, ...PROMPT, ...SESSION, ...TOOL }
const TABLE = { ...OF_TURNS, ...COMMAND, ...CONFIG, ...FS, ...MACHINE, ...PLUGIN, ...STORE, ...UI, ...VCS }

/** The names that work in a session. */
export type LiveName = { [N in Name]: (typeof TABLE)[N]['support'] extends 'live' ? N : never }[Name]

/** Every event, and every method of `$`, by name. A noun that a plugin adds has no rows. */
export const ROWS: ReadonlyMap<string, AnyRow> = new Map(Object.entries(TABLE satisfies Record<Name, AnyRow>))
