// What the arguments of `audit` and `check` stand for.
import { declaredByListing, foldersIn, hasPlugin } from '../audit/folders.ts'
import { type AuditNote, NOT_AUDITED } from '../audit/report.ts'
import { isFolder } from '../plugin/files.ts'
import { type InstalledPlugin, installedAs } from '../plugin/installed.ts'
import type { Options } from '../plugin/options.ts'

/** The folder of a mod or of a marketplace, or a plugin that is installed. */
export type Target = string | InstalledPlugin

export interface ModTarget {
  readonly root: string
  /** These two are for an installed mod. */
  readonly id?: string
  readonly options?: Options
}

export const targetOf = (argument: string): Target => installedAs(argument) ?? argument

/** What is there but cannot be read is noted. */
export function modsIn(target: Target, notes: AuditNote[]): ModTarget[] {
  if (typeof target === 'string') return foldersIn(target, notes).map(root => ({ root }))
  const { id, root, options, entry } = target
  const note = (why: string) => notes.push({ rule: NOT_AUDITED, mod: id.split('@')[0], message: `Not audited: ${why}` })
  const declared = declaredByListing(entry)
  if (declared) note(declared)
  if (root !== undefined && (hasPlugin(root) || !isFolder(root))) return [{ root, id, options }]
  note(root === undefined ? 'it is enabled, but its files are not here' : 'it has no manifest and no hooks.json')
  return []
}

export const distinctMods = (mods: readonly ModTarget[]): ModTarget[] => [
  ...new Map(mods.map(mod => [mod.root, mod])).values(),
]
