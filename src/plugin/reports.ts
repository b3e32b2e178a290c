import fs from 'node:fs'
import { InputError } from '../base/errors.ts'
import { inputFiles, writeText } from './files.ts'

/** The same under every name that a link or another spelling gives a file. */
function identityOf(file: string): string | undefined {
  try {
    const stats = fs.statSync(file, { bigint: true })
    return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined
  } catch {
    return undefined
  }
}

/** Writes what `flag` asked for, by path. Where one path is a file that the run has read, it writes none. */
export function writeReports(flag: string, reports: ReadonlyMap<string, string | Uint8Array>): void {
  const inputs = new Set([...inputFiles].map(identityOf).filter(Boolean))
  const file = [...reports.keys()].find(file => inputs.has(identityOf(file)))
  if (file) throw new InputError(`${flag} would overwrite this input of the run; name another place`, { file })
  for (const [file, content] of reports) writeText(file, content)
}
