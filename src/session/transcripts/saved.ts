// Reads a transcript back into what a resumed session starts from.

import type { SessionCost, StateWrite } from 'claude-code'
import * as v from 'valibot'
import type { MessageRow } from '../../agent/conversation/history.ts'
import { type SavedPlan, STATUSES } from '../../agent/plan.ts'
import { sumUsage, type Usage } from '../../agent/spending/usage.ts'
import { recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { InputError, messageOf } from '../../base/errors.ts'
import { jsonLines } from '../../base/json-lines.ts'
import type { World } from '../../worlds/world.ts'
import { BOUNDARY, rowOf, SYNTHETIC_MODEL } from './format.ts'
import { KEPT } from './lasting-state.ts'
import { isSessionId, projectFolder, transcriptFile } from './paths.ts'

export interface SavedSession {
  readonly id: string
  /** The folder that it was started in. */
  readonly root: unknown
  /** The line that the next one follows. */
  readonly leaf: string
  readonly rows: MessageRow[]
  readonly turns: number
  readonly meter: { readonly cost: SessionCost; readonly startedAt: number } | undefined
  /** The model's latest reply. It has no `usage` once a compaction has followed it. */
  readonly reply: { readonly at: number; readonly usage: Usage | undefined } | undefined
  readonly plan: SavedPlan | undefined
  /** Each write of lasting state, oldest first. */
  readonly state: readonly StateWrite[]
}

interface Link {
  readonly line: Fields
  readonly parent: Link | undefined
}

const numberOr = (value: unknown, otherwise: number): number => (Number.isFinite(value) ? Number(value) : otherwise)

/** The last line and its ancestors, oldest first. Where two sessions wrote to one file, that is one of the two. */
function chainTo(leaf: Link): Fields[] {
  const chain = []
  for (let link: Link | undefined = leaf; link; link = link.parent) chain.push(link.line)
  return chain.reverse()
}

/** The API refuses a reply that ends in thinking, which is what a kill between two of its blocks leaves. */
function withoutUnfinishedThinking(rows: readonly MessageRow[]): MessageRow[] {
  let isAtEnd = true
  const isKept = ({ type, content }: MessageRow): boolean => {
    if (type === 'system') return true
    if (type === 'assistant' && isAtEnd && content.every(block => block.type.endsWith('thinking'))) return false
    isAtEnd = type === 'user'
    return true
  }
  return rows.toReversed().filter(isKept).reverse()
}

function conversationOf(chain: readonly Fields[]): Pick<SavedSession, 'rows' | 'reply'> {
  const all = new Map(chain.flatMap(line => rowOf(line) ?? []).map(row => [row.uuid, row]))
  let rows = new Set<MessageRow | undefined>()
  let reply: SavedSession['reply']
  for (const line of chain) {
    const { model, usage } = recordOf(line.message)
    if (line.subtype !== BOUNDARY) rows.add(all.get(String(line.uuid)))
    if (line.type === 'assistant' && model !== SYNTHETIC_MODEL) {
      const counts = Object.entries(recordOf(usage)).map(([name, count]) => [name, numberOr(count, 0)])
      reply = { at: numberOr(Date.parse(String(line.timestamp)), 0), usage: sumUsage(Object.fromEntries(counts)) }
    }
    const { rowUuids } = recordOf(line.compactMetadata)
    // A compaction whose summary never reached the disk did not happen.
    if (!Array.isArray(rowUuids) || !rowUuids.every(uuid => all.has(uuid))) continue
    rows = new Set(rowUuids.map(uuid => all.get(uuid)))
    reply &&= { at: reply.at, usage: undefined }
  }
  return { rows: withoutUnfinishedThinking([...rows].filter(row => row !== undefined)), reply }
}

function writeIn({ pluginRow }: Fields): StateWrite[] {
  const { plugin, name, data } = recordOf(pluginRow)
  const { key, id, value } = recordOf(data)
  if (name !== KEPT || typeof plugin !== 'string' || typeof key !== 'string') return []
  return [{ plugin, key, ...(typeof id === 'string' && { id }), value }]
}

const meterIn = ({ totalCostUSD, hasUnknownModelCost, startTime }: Fields, now: number): SavedSession['meter'] => ({
  cost: { usd: numberOr(totalCostUSD, 0), ...(hasUnknownModelCost === true && { hasUnknownPrice: true }) },
  startedAt: numberOr(startTime, now),
})

const text = v.string()
const status = v.picklist(STATUSES)
const TaskState = v.object({
  lastId: v.pipe(v.number(), v.integer()),
  tasks: v.array(
    v.object({
      ...{ id: text, subject: text, description: text, status, blockedBy: v.array(text) },
      ...{ activeForm: v.optional(text), owner: v.optional(text), metadata: v.optional(v.record(text, v.unknown())) },
    }),
  ),
  todos: v.array(v.object({ content: text, status, activeForm: text })),
})

async function read(world: World, folder: string, id: string): Promise<SavedSession | undefined> {
  const file = transcriptFile(folder, id)
  const links = new Map<unknown, Link>()
  let leaf: Link | undefined
  let meter: SavedSession['meter']
  let plan: SavedPlan | undefined
  try {
    for await (const line of jsonLines(world.transcripts.read(file))) {
      if (line.type === 'cost-state') meter = meterIn(line, world.clock.now())
      const tasks = line.type === 'task-state' ? v.safeParse(TaskState, line) : undefined
      if (tasks?.success) plan = tasks.output
      if (typeof line.uuid !== 'string' || links.has(line.uuid)) continue
      // If its parent's line is damaged, it follows the line before that.
      leaf = { line, parent: links.get(line.parentUuid ?? line.logicalParentUuid) ?? leaf }
      links.set(line.uuid, leaf)
    }
  } catch (error) {
    throw new InputError(`cannot be read: ${messageOf(error)}`, { file })
  }
  if (!leaf) return undefined
  const chain = chainTo(leaf)
  return {
    ...{ id, meter, plan, root: chain[0]?.projectRoot, leaf: String(leaf.line.uuid), ...conversationOf(chain) },
    turns: chain.reduce((turns, line) => numberOr(recordOf(line.turnPosition).turnIndex, turns), 0),
    state: chain.flatMap(writeIn),
  }
}

/** The sessions that were started in `root`, or in a folder whose dashed name is the same. The latest is first. */
export function savedIds(world: World, root: string): string[] {
  const files = world.transcripts.list(projectFolder(world, root)).sort((a, b) => a.mtimeMs - b.mtimeMs)
  return files
    .flatMap(({ name }) => /^(.*)\.jsonl$/.exec(name)?.[1] ?? [])
    .filter(isSessionId)
    .reverse()
}

export async function readSaved(world: World, root: string, id: string): Promise<SavedSession> {
  const folder = projectFolder(world, root)
  const saved = savedIds(world, root).includes(id) && (await read(world, folder, id))
  if (!saved) throw new InputError(`no conversation with the id ${id} was saved from ${root}`)
  return saved
}

export async function readLatest(world: World, root: string): Promise<SavedSession | undefined> {
  for (const id of savedIds(world, root)) {
    const saved = await read(world, projectFolder(world, root), id)
    if (saved && (saved.root ?? root) === root) return saved
  }
  return undefined
}
