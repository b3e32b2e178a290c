import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { ROOT } from './cli.ts'

/** What TypeScript finds wrong in a folder, the declarations included. Empty when all is well. */
export function typeErrors(dir) {
  const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc')
  const run = spawnSync(process.execPath, [tsc, '-p', dir, '--skipLibCheck', 'false'], { encoding: 'utf8' })
  return run.status === 0 ? '' : `exit ${run.status}\n${run.stdout}${run.stderr}`
}
