// The wording of a replay, which the terminal and the page share.
import { formatDuration, plural } from '../../base/units.ts'
import { times } from '../findings/wording.ts'
import type { Change, Note, Report } from '../report.ts'

const VERBS = { denied: 'denied', asked: 'asked about', rewritten: 'rewritten', answered: 'answered' }

function remarkOn({ mod, file, line, event, action, tool, count, examples: [first] }: Change): Omit<Note, 'rule'> {
  const what = `It would have ${VERBS[action]} ${tool ? `${tool} at ${event}` : event} ${times(count)}`
  const when = first && `, ${count > 1 ? 'first ' : ''}after ${formatDuration(first.at)}`
  return { mod, file, line, message: `${what}${when ?? ''}${first?.text ? `: ${first.text}` : ''}` }
}

/** Nothing for a run that had no transcript. */
export function replayRemarks({ replay }: Report): Omit<Note, 'rule'>[] {
  if (!replay) return []
  const { sessions, prompts, toolCalls, subagents, compactions, isWhole, changes } = replay
  const played = [plural(prompts, 'prompt'), plural(toolCalls, 'tool call'), plural(subagents, 'subagent')].join(', ')
  const sentences = [
    `Replayed ${plural(sessions, 'session')}: ${played} and ${plural(compactions, 'compaction')}.`,
    ...(isWhole ? [] : ['The run ended before the transcript did: a longer --for plays the rest.']),
    ...(changes.length > 0 ? [] : ['No mod would have denied or rewritten any of it.']),
  ]
  return [{ message: sentences.join(' ') }, ...changes.map(remarkOn)]
}
