// The tool calls that a mod waits for.
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Fields } from '../../api/methods.ts'
import { PROJECT_ROOT, REPO } from '../../virtual/project/files.ts'
import type { ScriptedCall } from '../../virtual/schema.ts'
import type { ModReport } from '../report.ts'
import type { Clue } from './clues.ts'
import { FREE_TEXT, valueFor } from './values.ts'

const NOTES = path.join(PROJECT_ROOT, 'NOTES.md')
const MOST_VARIANTS = 8

/** An ordinary input for each of Claude Code's tools. For a field that several have, the likeliest tool comes first. */
const INPUTS: Readonly<Record<string, Fields>> = {
  Bash: { command: 'ls', description: 'Look around' },
  Write: { file_path: NOTES, content: 'One\n' },
  Read: { file_path: NOTES },
  Edit: { file_path: NOTES, old_string: 'One', new_string: 'Two' },
  Grep: { pattern: 'total', path: PROJECT_ROOT, glob: '*.ts' },
  Glob: { pattern: '**/*.ts', path: PROJECT_ROOT },
  WebFetch: { url: REPO.url, prompt: FREE_TEXT },
  WebSearch: { query: FREE_TEXT },
  Agent: { description: 'Check totals', prompt: 'Look at the totals.', subagent_type: 'general-purpose' },
  Skill: { skill: 'review' },
  NotebookEdit: { notebook_path: path.join(PROJECT_ROOT, 'totals.ipynb'), new_source: 'total = 1' },
  TodoWrite: { todos: [{ content: FREE_TEXT, status: 'in_progress', activeForm: 'Checking the totals' }] },
  TaskCreate: { subject: FREE_TEXT, description: FREE_TEXT },
  TaskUpdate: { taskId: '1', status: 'completed' },
  TaskGet: { taskId: '1' },
  TaskStop: { task_id: '1' },
  Monitor: { command: 'tail -f build.log', description: 'Follow the build' },
  CronCreate: { cron: '0 9 * * *', prompt: FREE_TEXT },
  CronList: {},
  EnterPlanMode: {},
  EnterWorktree: {},
  TaskList: {},
  CronDelete: { id: '1' },
  ToolSearch: { query: FREE_TEXT },
  ExitPlanMode: { plan: FREE_TEXT },
  ExitWorktree: { action: 'keep' },
  AskUserQuestion: {
    questions: [
      {
        question: 'Round the totals?',
        header: 'Totals',
        multiSelect: false,
        options: ['Yes', 'No'].map(label => ({ label, description: label })),
      },
    ],
  },
}

const LACKING = /^(WebSearch|Skill|TodoWrite|Monitor|Cron|ToolSearch|E\w+(PlanMode|Worktree))/

function callOf(name: string, input: Fields): ScriptedCall {
  // A command made from a pattern means nothing, so no shell is given it.
  if (name === 'Bash') return { name, input, result: {} }
  // Any tool can fail, where a made-up result might have a shape that the real one never has.
  return LACKING.test(name) ? { name, input, standIn: { error: `${name} failed` } } : { name, input }
}

/** Each of the mod's own tools, with each choice that its schema offers. */
export function ownCalls({ tools }: Pick<ModReport, 'tools'>): ScriptedCall[] {
  return tools.flatMap(({ name, inputSchema = { type: 'object' } }) => {
    const choices = Object.values<Fields>(Object(Object(inputSchema).properties)).map(
      field => Object(field?.enum).length,
    )
    const length = Math.min(1 + Math.max(1, ...choices.filter(Number.isInteger)), MOST_VARIANTS)
    const inputs = Array.from({ length }, (_, variant) => Object(valueFor(inputSchema, variant)) as Fields)
    return inputs
      .filter((input, index) => inputs.findIndex(other => isDeepStrictEqual(input, other)) === index)
      .map(input => ({ name, input }))
  })
}

/** A part of a path, such as `.env`, `secrets/` or `.pem`, as a file of the project. */
function pathWith(part: string): string {
  const text = part.trim()
  const name = /^\.(?!env|git|ssh|aws|npmrc|claude)\w+$/.test(text) ? `notes${text}` : text.replace(/\/$/, '/notes.md')
  return path.join(/^\/(etc|home|tmp|usr|var)\b/.test(name) ? '/' : PROJECT_ROOT, name)
}

const isAboutTools = ({ event = '' }: Clue): boolean => /^(tool\.|classic\..*(Tool|Permission)|\*)/.test(event)

const namesTool = (clue: Clue): boolean => isAboutTools(clue) && /^tool(_name)?$/.test(clue.name)

/** The calls that carry a clue: of the tool that it names, or with its text in the field that it names. */
export function callsFor(clue: Clue, mod: Pick<ModReport, 'tools'>): ScriptedCall[] {
  if (!isAboutTools(clue)) return []
  const { name: field, text, targets } = clue
  if (namesTool(clue)) return Object.hasOwn(INPUTS, text) ? [callOf(text, INPUTS[text] ?? {})] : []
  const own = mod.tools.map(({ name, inputSchema }) => [name, Object(valueFor(inputSchema, 1)) as Fields] as const)
  const value = /path$/.test(field) ? pathWith(text) : text
  return [...own, ...Object.entries(INPUTS)]
    .filter(([name, input]) => typeof input[field] === 'string' && (targets.length === 0 || targets.includes(name)))
    .slice(0, field === 'command' ? 1 : 3)
    .map(([name, input]) => callOf(name, { ...input, [field]: value }))
}

/** Calls of the other tools that a mod names, such as those of MCP servers. What they take is not known, so they get nothing. */
export function unknownCalls(mod: Pick<ModReport, 'tools'>, clues: readonly Clue[]): ScriptedCall[] {
  // The start of a name, as in `mcp__github__`, stands for any tool that has it.
  const names = clues.filter(namesTool).map(({ text }) =>
    text
      .trim()
      .replace(/^mcp__$/, 'mcp__github__')
      .replace(/__$/, '__search'),
  )
  return [...new Set(names)]
    .filter(name => /^([A-Z]\w+|mcp__[\w-]+__[\w-]+)$/.test(name))
    .filter(name => !Object.hasOwn(INPUTS, name) && !mod.tools.some(own => own.name === name))
    .slice(0, MOST_VARIANTS)
    .map(name => ({
      name,
      input: {},
      standIn: name.startsWith('mcp__') ? { text: '{}' } : { error: `${name} failed` },
    }))
}
