// The pane, as a pure function of a snapshot and the room that there is.
import type { Elements, RenderElement } from 'claude-code'
import type { Checklist, Entry, Run, Snapshot, Status } from '../types/index.d.ts'
import { elapsed, gitLine, tally, type Words, warnings } from './words.ts'

export interface Canvas {
  readonly ui: Pick<Elements['terminal'], 'Box' | 'Button' | 'Text'>
  readonly words: Words
  readonly columns: number
  readonly rows: number
  readonly onRefresh: () => Promise<unknown>
}

/** Each status has a mark of its own, so that it reads without colour too. */
const LOOKS: Record<Status, { mark: string; color: string }> = {
  running: { mark: '●', color: 'suggestion' },
  idle: { mark: '◐', color: 'warning' },
  finished: { mark: '✓', color: 'success' },
  stopped: { mark: '■', color: 'error' },
}
const KIND_COLORS: Record<string, string> = { armadilha: 'warning', aprendizado: 'success' }
const FEWEST_ITEMS = 4
const OBJECTIVE_ROWS = 3

function drawBar({ ui: { Box, Text }, words, columns }: Canvas, checklist: Checklist, color: string): RenderElement {
  const label = tally(checklist, words)
  const width = Math.max(4, columns - label.length - 1)
  const filled = Math.floor((width * checklist.done) / checklist.total)
  return (
    <Box key="bar">
      <Text wrap="truncate-end">
        <Text color={color}>{'█'.repeat(filled)}</Text>
        <Text dimColor>{'░'.repeat(width - filled)}</Text>
        <Text bold>{` ${label}`}</Text>
      </Text>
    </Box>
  )
}

function drawItems({ ui: { Box, Text }, words }: Canvas, checklist: Checklist, room: number): RenderElement {
  const shown = checklist.items.slice(0, checklist.total > room ? room - 1 : room)
  return (
    <Box key="checklist" flexDirection="column" marginTop={1}>
      <Text bold>{words.source[checklist.source]}</Text>
      {shown.map(({ text, isDone }, index) => (
        <Text wrap="truncate-end" dimColor={isDone}>
          <Text color={isDone ? 'success' : 'suggestion'}>
            {checklist.source === 'steps' ? `${index + 1}.` : isDone ? '✓' : '○'}
          </Text>
          {` ${text}`}
        </Text>
      ))}
      {shown.length < checklist.total && <Text dimColor>{`… ${words.more(checklist.total - shown.length)}`}</Text>}
    </Box>
  )
}

function drawEntries({ ui: { Box, Text }, words }: Canvas, key: 'progress' | 'channel', entries: Entry[]) {
  return (
    entries.length > 0 && (
      <Box key={key} flexDirection="column" marginTop={1}>
        <Text bold>{words[key]}</Text>
        {entries.map(({ time, kind, text }) => (
          <Text wrap="truncate-end">
            {time !== '' && <Text dimColor>{`${time} `}</Text>}
            {kind !== '' && (
              <Text color={Object.hasOwn(KIND_COLORS, kind) ? KIND_COLORS[kind] : 'suggestion'}>{`${kind} `}</Text>
            )}
            {text}
          </Text>
        ))}
      </Box>
    )
  )
}

function drawRefresh({ ui: { Button }, words, onRefresh }: Canvas): RenderElement {
  return <Button key="refresh" hotkey="r" label={words.refresh} onPress={onRefresh} />
}

function drawRun(canvas: Canvas, run: Run, now: number): RenderElement {
  const { ui, words, columns, rows } = canvas
  const { Box, Text } = ui
  const { mark, color } = LOOKS[run.status]
  const { checklist, progress, channel } = run
  const notes = warnings(run, now, words)
  // Agents often finish without ticking a box, and an empty bar would contradict the status.
  const hasBar = checklist && checklist.source !== 'steps' && !(run.status === 'finished' && checklist.done === 0)

  const objectiveRows = Math.min(OBJECTIVE_ROWS, Math.ceil((run.objective.length + 1) / columns))
  const entryRows = [progress, channel].reduce((sum, { length }) => sum + (length && length + 2), 0)
  const frameRows = 9
  const room = Math.max(FEWEST_ITEMS, rows - frameRows - objectiveRows - notes.length - entryRows)

  return (
    <Box flexDirection="column">
      <Box key="head" justifyContent="space-between" columnGap={1}>
        <Text wrap="truncate-end">
          <Text bold color={color}>{`${mark} ${words.status[run.status]}`}</Text>
          {` · ${elapsed(run, now, words)}`}
        </Text>
        <Box flexShrink={0}>{drawRefresh(canvas)}</Box>
      </Box>
      <Text dimColor wrap="truncate-end">
        {run.name}
      </Text>
      <Box key="objective" marginTop={1}>
        <Text bold={run.objective !== ''} dimColor={run.objective === ''} maxLines={OBJECTIVE_ROWS}>
          {run.objective || words.noObjective}
        </Text>
      </Box>
      {hasBar && drawBar(canvas, checklist, color)}
      {!checklist && <Text dimColor>{words.noChecklist}</Text>}
      {notes.map(note => (
        <Text color={run.status === 'stopped' ? 'error' : 'warning'}>{`! ${note}`}</Text>
      ))}
      {checklist && drawItems(canvas, checklist, room)}
      {drawEntries(canvas, 'progress', progress)}
      {drawEntries(canvas, 'channel', channel)}
      <Box key="foot" marginTop={1} justifyContent="space-between" columnGap={2} flexWrap="wrap">
        {run.git && <Text dimColor wrap="truncate-start">{`git ${gitLine(run.git, words)}`}</Text>}
        <Text dimColor>{words.readAt(new Date(now).toTimeString().slice(0, 8))}</Text>
      </Box>
    </Box>
  )
}

export function drawPane(canvas: Canvas, snapshot: Snapshot | undefined): RenderElement {
  if (snapshot?.run) return drawRun(canvas, snapshot.run, snapshot.readAt)
  const { Box, Text } = canvas.ui
  return (
    <Box flexDirection="column" alignItems="flex-start" rowGap={1}>
      <Text>{canvas.words.noRun(snapshot?.searched ?? 'longrun/')}</Text>
      <Text dimColor>{canvas.words.howToStart}</Text>
      {drawRefresh(canvas)}
    </Box>
  )
}
