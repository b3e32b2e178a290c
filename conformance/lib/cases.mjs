import fs from 'node:fs'
import path from 'node:path'
import { runLive } from './live.mjs'
import { runKit, runValidate } from './plugin.mjs'
import { Sandbox } from './sandbox.mjs'

const KINDS = {
  kit: { spec: 'expected.json', run: runKit },
  validate: { spec: 'expected.json', run: runValidate },
  live: { spec: 'case.json', run: runLive },
}

/** The cases under `root` whose `kind/name` starts with one of the filters, or all of them. */
export function findCases(root, filters) {
  return Object.keys(KINDS)
    .filter(kind => fs.existsSync(path.join(root, kind)))
    .flatMap(kind =>
      fs
        .readdirSync(path.join(root, kind), { withFileTypes: true })
        .filter(entry => entry.isDirectory())
        .map(entry => ({ kind, id: `${kind}/${entry.name}`, dir: path.join(root, kind, entry.name) })),
    )
    .filter(({ id }) => filters.length === 0 || filters.some(filter => id.startsWith(filter)))
}

/** Resolves to what was observed and, where the case did not pass, why. */
export async function runCase({ kind, dir }, cli) {
  const sandbox = new Sandbox(dir, cli)
  try {
    const spec = JSON.parse(fs.readFileSync(path.join(dir, KINDS[kind].spec), 'utf8'))
    await sandbox.within(spec.timeoutMs, () => KINDS[kind].run(sandbox, spec))
    return { observed: sandbox.trace }
  } catch (error) {
    return { observed: sandbox.trace, failure: error.message.replace(/\s+/g, ' ').slice(0, 600) }
  } finally {
    await sandbox.dispose()
  }
}
