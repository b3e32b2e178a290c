// The wording of a replay, which the terminal and the page share.
import { formatDuration, plural } from '../../base/units.ts'
import { times } from '../findings/wording.ts'
import type { Change, Note, Replayed, Report } from '../report.ts'

const VERBS = { denied: 'denied', asked: 'asked about', rewritten: 'rewritten', answered: 'answered' }

function remarkOn({ mod, file, line, event, action, tool, count, examples: [first] }: Change): Omit<Note, 'rule'> {
  const what = `It would have ${VERBS[action]} ${tool ? `${tool} at ${event}` : event} ${times(count)}`
  const when = first && `, ${count > 1 ? 'first ' : ''}after ${formatDuration(first.at)}`
  return { mod, file, line, message: `${what}${when ?? ''}${first?.text ? `: ${first.text}` : ''}` }
}

function damageRemark({ count, first: { file, line, field } }: NonNullable<Replayed['damaged']>): string {
  const where = `${count > 1 ? 'first ' : ''}the ${field} at ${file}:${line}`
  return `${plural(count, 'damaged line')} could not be read in full: ${where}.`
}

/** Nothing for a run that had no transcript. */
export function replayRemarks({ replay }: Report): Omit<Note, 'rule'>[] {
  if (!replay) return []
  const { sessions, prompts, toolCalls, subagents, compactions, isWhole, changes, damaged } = replay
  const played = [plural(prompts, 'prompt'), plural(toolCalls, 'tool call'), plural(subagents, 'subagent')].join(', ')
  const sentences = [
    `Replayed ${plural(sessions, 'session')}: ${played} and ${plural(compactions, 'compaction')}.`,
    ...(isWhole ? [] : ['The run ended before the transcript did: a longer --for plays the rest.']),
    ...(damaged ? [damageRemark(damaged)] : []),
    ...(changes.length > 0 ? [] : ['No mod would have denied or rewritten any of it.']),
  ]
  return [{ message: sentences.join(' ') }, ...changes.map(remarkOn)]
}
