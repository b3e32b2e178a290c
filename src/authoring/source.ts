import fs from 'node:fs'
import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { shippedFolder } from './shipped.ts'

const VERSION_RANGE = /^[\^~]?\d/
/** With no user, password or query, any of which could be a secret that a workflow would publish. */
const ADDRESS = /^((git\+)?https:\/\/|git\+ssh:\/\/git@|(github|gitlab|bitbucket):)[\w.~:/+-]+(#[\w./+-]+)?$/

/** What to give `npm install` on another machine, going by how a project named tickover. A local path is of no use. */
export function sourceFor(spec: unknown): string | undefined {
  if (typeof spec !== 'string') return undefined
  if (VERSION_RANGE.test(spec)) return `${manifest.name}@${manifest.version}`
  return ADDRESS.test(spec) ? spec : undefined
}

/** Where this copy was installed from, if it lies in a project's `node_modules`. */
export function installedFrom(): string | undefined {
  try {
    const project = JSON.parse(fs.readFileSync(shippedFolder(path.join('..', '..', 'package.json')), 'utf8'))
    return sourceFor(project.devDependencies?.[manifest.name] ?? project.dependencies?.[manifest.name])
  } catch {
    return undefined
  }
}
