// What validate and the type checker say, as findings.
import { isFile } from '../plugin/files.ts'
import { manifestFile } from '../plugin/layout.ts'
import { marketplaceFile } from '../plugin/marketplace.ts'
import { type Section, validate } from '../plugin/validate/validate.ts'
import { type CheckFinding, findingOf } from './report.ts'

function findingsIn(mod: string, { file, errors, warnings }: Section): CheckFinding[] {
  return [...errors, ...warnings].map(one => {
    const isField = one.path !== 'json' && one.path !== 'root' && !one.path.startsWith('modules.')
    const finding = findingOf(
      'invalid',
      mod,
      one.position ?? { file },
      isField ? `${one.path}: ${one.message}` : one.message,
    )
    return errors.includes(one) ? finding : { ...finding, severity: 'warning' }
  })
}

export function validateMod(mod: string, root: string): CheckFinding[] {
  // A plugin that a marketplace lists needs no manifest.
  const hasManifest = isFile(manifestFile(root))
  const { manifest, contents } = validate(hasManifest ? manifestFile(root) : root)
  return [...(hasManifest ? [manifest] : []), ...contents].flatMap(section => findingsIn(mod, section))
}

/** Of its own file. Each plugin is validated when its turn comes. */
export const validateMarketplace = (name: string, dir: string): CheckFinding[] =>
  findingsIn(name, validate(dir).manifest).filter(({ file }) => file === marketplaceFile(dir))
