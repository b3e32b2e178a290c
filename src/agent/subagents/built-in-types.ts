import type { AgentSpec } from 'claude-code'

const REPORT = 'Your last message is all that the caller will read, so make it complete and brief, with absolute paths.'
const WORKER = `You are a subagent with one task. Finish it with the tools. When a tool call is refused, say so; do not look for a way around the refusal. ${REPORT}`
const READS_ONLY = { disallowedTools: ['Agent', 'Write', 'Edit', 'NotebookEdit'], omitClaudeMd: true } as const

export const DEFAULT_TYPE = 'general-purpose'

/** Mods and models ask for these by Claude Code's names. */
export const BUILT_IN_TYPES: readonly AgentSpec[] = [
  { name: DEFAULT_TYPE, description: 'Takes on any task of several steps, with all your tools.', prompt: WORKER },
  { name: 'claude', description: `The same as ${DEFAULT_TYPE}.`, prompt: WORKER },
  {
    name: 'Explore',
    description: 'Searches a code base and answers questions about it. Changes nothing.',
    prompt: `You are a subagent that searches and reads code to answer a question. Change nothing. ${REPORT}`,
    ...READS_ONLY,
  },
  {
    name: 'Plan',
    description: 'Studies the code and returns a plan for a change. Changes nothing.',
    prompt: `You are a subagent that plans a change. Read the code, then give the steps, the files and the risks. Change nothing. ${REPORT}`,
    ...READS_ONLY,
  },
  {
    name: 'statusline-setup',
    description: "Edits the statusLine entry of the person's settings.",
    prompt: `You are a subagent that edits the statusLine entry of a settings file, and nothing else. ${REPORT}`,
    tools: ['Read', 'Edit'],
    model: 'sonnet',
  },
]

/** A copy of its parent, conversation and all. It is never offered, so only a mod can start one. */
export const FORK: AgentSpec = { name: 'fork', description: 'A copy of its parent.', prompt: '' }
