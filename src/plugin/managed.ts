// The settings that an organisation keeps in files. Those from its server or a device policy cannot be seen from here.
import fs from 'node:fs'
import path from 'node:path'
import { isFile, isFolder } from './files.ts'
import type { JsonObject } from './json.ts'
import { readSettingsFile } from './settings.ts'

const FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

/** Weakest first. */
export function readManagedSettings(
  folder = FOLDERS[process.platform] ?? '/etc/claude-code',
): { file: string; settings: JsonObject }[] {
  const parts = path.join(folder, 'managed-settings.d')
  const names = isFolder(parts) ? fs.readdirSync(parts).filter(name => /^[^.].*\.json$/.test(name)) : []
  return [path.join(folder, 'managed-settings.json'), ...names.sort().map(name => path.join(parts, name))]
    .filter(isFile)
    .map(file => ({ file, settings: readSettingsFile(file) }))
}
