// What `/guard` prints, and its pane.
import type { Elements, EngineInterface, RenderElement } from 'claude-code'
import type { SpendClass, Tally } from '../types/index.d.ts'
import { type Activity, activities, activityOf } from './activity.ts'
import { modsWithVerdicts, sum, talliesOf, type Verdict, verdictOn } from './ledger.ts'
import { describeActivity, formatCounts } from './words.ts'

const CLASSES: readonly SpendClass[] = ['asked', 'perTurn', 'unattended']
const VERDICTS = { allow: 'allowed', block: 'blocked' }
const NOBODY = 'No other mod has done anything yet.'

export interface ModReport {
  readonly mod: string
  readonly verdict: Verdict | undefined
  readonly today: readonly Tally[]
  readonly week: readonly Tally[]
  readonly activity: Activity
}

/** The dearest first. */
export async function reportsOf($: EngineInterface): Promise<ModReport[]> {
  const [today, week, judged] = await Promise.all([talliesOf($, 1), talliesOf($), modsWithVerdicts($)])
  const mods = [...new Set([...activities.keys(), ...week.map(({ mod }) => mod), ...judged])].sort()
  const reports = await Promise.all(
    mods.map(async mod => ({
      mod,
      verdict: await verdictOn($, mod),
      today: today.filter(tally => tally.mod === mod),
      week: week.filter(tally => tally.mod === mod),
      activity: activityOf(mod),
    })),
  )
  return reports.sort((a, b) => sum(b.week).usd - sum(a.week).usd)
}

function lineOf({ mod, verdict, today, week, activity }: ModReport): string {
  const byClass = today.map(tally => `${tally.class} ${formatCounts(tally)}`)
  const spent = [`today ${byClass.join('; ') || 'nothing'}`, `this week ${formatCounts(sum(week))}`]
  const done = describeActivity(activity).map(([, text]) => text)
  return `${mod}${verdict ? ` (${VERDICTS[verdict]})` : ''}: ${[...spent, ...done].join(' · ')}`
}

export const summaryOf = (reports: readonly ModReport[]): string => reports.map(lineOf).join('\n') || NOBODY

export interface Canvas {
  readonly ui: Pick<Elements['terminal'], 'Box' | 'Button' | 'Text'>
  readonly onVerdict: (mod: string, verdict: Verdict | undefined) => Promise<unknown>
}

function drawMod({ ui: { Box, Button, Text }, onVerdict }: Canvas, report: ModReport): RenderElement {
  const { mod, verdict, today, week, activity } = report
  const inClass = (tallies: readonly Tally[], name: SpendClass) => sum(tallies.filter(tally => tally.class === name))
  const row = (label: string, text: string) => (
    <Box>
      <Box width={12} flexShrink={0}>
        <Text dimColor>{label}</Text>
      </Box>
      <Text>{text}</Text>
    </Box>
  )
  return (
    <Box key={mod} flexDirection="column">
      <Box gap={1}>
        <Text bold>{mod}</Text>
        {verdict && <Text color={verdict === 'block' ? 'error' : 'warning'}>{VERDICTS[verdict]}</Text>}
        {verdict && <Button key={`reset ${mod}`} label="Reset" onPress={() => onVerdict(mod, undefined)} />}
        {!verdict && <Button key={`allow ${mod}`} label="Allow" onPress={() => onVerdict(mod, 'allow')} />}
        {!verdict && <Button key={`block ${mod}`} label="Block" onPress={() => onVerdict(mod, 'block')} />}
      </Box>
      {CLASSES.filter(name => week.some(tally => tally.class === name)).flatMap(name => [
        row(name, `today ${formatCounts(inClass(today, name))}`),
        row('', `week  ${formatCounts(inClass(week, name))}`),
      ])}
      {week.length === 0 && <Text dimColor>No model requests this week</Text>}
      {describeActivity(activity).map(([kind, text]) =>
        kind === 'timers' || kind === 'programs' ? <Text dimColor>{text}</Text> : <Text color="warning">{text}</Text>,
      )}
    </Box>
  )
}

export function drawPane(canvas: Canvas, reports: readonly ModReport[]): RenderElement {
  const { Box, Text } = canvas.ui
  return (
    <Box flexDirection="column" gap={1}>
      {reports.map(report => drawMod(canvas, report))}
      <Text dimColor>{reports.length > 0 ? 'Classes and dollars are estimates.' : NOBODY}</Text>
    </Box>
  )
}
