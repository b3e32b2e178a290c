import { InputError } from '../base/errors.ts'
import { loadInk } from '../paint/ink.ts'
import { themeFor } from '../paint/theme.ts'
import { readSettings, type Settings } from '../plugin/settings.ts'
import { Preview } from '../terminal/preview.ts'
import { openSession } from './open-session.ts'

export interface PreviewFlags {
  readonly run?: readonly string[]
  readonly columns?: string
  readonly settings?: string
  readonly deny?: readonly string[]
}

const COLUMNS = { least: 20, usual: 80, most: 1_000 }

function columnsOf(given: string | undefined): number {
  if (given === undefined) return Math.max(COLUMNS.least, process.stdout.columns || COLUMNS.usual)
  const columns = Number(given)
  if (Number.isInteger(columns) && columns >= COLUMNS.least && columns <= COLUMNS.most) return columns
  throw new InputError(`--columns takes a whole number from ${COLUMNS.least} to ${COLUMNS.most}, not "${given}"`)
}

export async function preview(
  dir: string,
  { run: commands = [], columns: given, settings, deny }: PreviewFlags,
): Promise<void> {
  await loadInk()
  const columns = columnsOf(given)
  const read = (): Settings => ({
    ...readSettings({ cwd: process.cwd(), env: process.env, flag: settings }),
    installed: 'flag',
  })
  const session = await openSession(
    { deny, spend: 'none', sessionPersistence: false },
    { dirs: [dir], surface: 'terminal', watches: false, settings: read },
  )
  const shown = new Preview(session, { commands, columns, theme: themeFor(process.stdout) })
  try {
    await shown.run()
  } finally {
    await session.end()
    await session.world.close()
    if (shown.lines.length > 0) console.log(shown.lines.join('\n'))
    if (shown.faults.length > 0) console.error(shown.faults.join('\n'))
  }
  if (shown.faults.length > 0) process.exitCode = 1
  else if (shown.lines.length === 0)
    console.error('The mod drew nothing. If a command opens its pane, add --run /name.')
}
