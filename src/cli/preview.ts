import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { InputError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { loadInk, useFullColor } from '../paint/ink.ts'
import { Theme, themeFor } from '../paint/theme.ts'
import type { PictureOptions } from '../picture/index.ts'
import { isFolder } from '../plugin/files.ts'
import { writeReports } from '../plugin/reports.ts'
import { readSettings, type Settings } from '../plugin/settings.ts'
import type { PreviewOptions, Shown } from '../preview/preview.ts'
import { previewSession } from '../preview/real.ts'
import type { SessionFlags } from './flags.ts'
import { openSession } from './open-session.ts'

export interface PreviewFlags extends Pick<SessionFlags, 'settings' | 'deny' | 'modelScript' | 'allowedTools'> {
  readonly run?: readonly string[]
  readonly columns?: string
  readonly rows?: string
  readonly scenario?: string
  readonly workday?: boolean
  readonly at?: string
  readonly picture?: string
  readonly theme?: PictureOptions['theme']
}

const USUAL_COLUMNS = 80
const SIZES = { columns: { least: 20, most: 1_000 }, rows: { least: 10, most: 500 } }

function sizeOf(flag: keyof typeof SIZES, given: string | undefined): number | undefined {
  if (given === undefined) return undefined
  const { least, most } = SIZES[flag]
  if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given)
  throw new InputError(`--${flag} takes a whole number from ${least} to ${most}, not "${given}"`)
}

function formatOf(file: string): PictureOptions['format'] {
  const format = path.extname(file).slice(1).toLowerCase()
  if ((format === 'svg' || format === 'png') && !isFolder(file)) return format
  throw new InputError(`--picture ${file}: write the name of a file that ends in .svg or .png`)
}

async function showReal(dirs: readonly string[], flags: PreviewFlags, options: PreviewOptions): Promise<Shown> {
  const { settings: flag, deny, modelScript, allowedTools } = flags
  const settings = (): Settings => ({
    ...readSettings({ cwd: process.cwd(), env: process.env, flag }),
    installed: 'flag',
  })
  const session = await openSession(
    { deny, modelScript, allowedTools, spend: modelScript ? 'any' : 'none', sessionPersistence: false },
    { dirs, surface: 'terminal', watches: false, settings },
    { usesApi: false },
  )
  try {
    return await previewSession(session, options)
  } finally {
    await session.end()
    await session.world.close()
  }
}

async function showVirtual(dirs: readonly string[], flags: PreviewFlags, options: PreviewOptions): Promise<Shown> {
  const { momentOf, previewMoment } = await import('../preview/virtual.ts')
  const { readScenario } = await import('../simulate/scenario/read.ts')
  const file = flags.scenario === undefined ? undefined : readScenario(flags.scenario)
  const scenario = { ...file?.scenario, ...(flags.workday && { workday: true }) }
  const places = { cwd: process.cwd(), env: process.env, flag: flags.settings }
  const settings = flags.settings === undefined ? undefined : readSettings(places).bySource.flag
  return previewMoment({ ...scenario, dirs, settings, locate: file?.locate }, momentOf(flags.at, scenario), options)
}

export async function preview(dirs: readonly string[], flags: PreviewFlags): Promise<void> {
  const { run: typed = [], picture: file } = flags
  const picture = file === undefined ? undefined : { file, format: formatOf(file), theme: flags.theme ?? 'dark' }
  if (flags.theme && !picture) throw new InputError('--theme is the look of a picture, so add --picture FILE')
  if (typed.some(line => line.trim() === ''))
    throw new InputError('--run takes a /command or a prompt, and one is empty')
  // A picture must not depend on the terminal that it was asked for in.
  const fitting = (!picture && process.stdout.columns) || USUAL_COLUMNS
  const columns = sizeOf('columns', flags.columns) ?? Math.max(SIZES.columns.least, fitting)
  const rows = sizeOf('rows', flags.rows)
  await loadInk()
  if (picture) useFullColor()
  const options = { typed, columns, rows, theme: picture ? new Theme(true) : themeFor(process.stdout) }
  const isVirtual = flags.workday || flags.scenario !== undefined || flags.at !== undefined
  const { lines, faults, advice, isWhole } = await (isVirtual ? showVirtual : showReal)(dirs, flags, options)

  if (!picture && lines.length > 0) console.log(lines.join('\n'))
  for (const line of picture ? faults.map(stripVTControlCharacters) : faults) console.error(line)
  for (const line of advice) console.error(printable(line))
  if (faults.length > 0) process.exitCode = 1
  if (!picture || !isWhole) return
  const { pictureOf } = await import('../picture/index.ts')
  writeReports('--picture', new Map([[picture.file, await pictureOf(lines, { ...picture, columns })]]))
  console.log(`Wrote ${printable(picture.file)}`)
}
