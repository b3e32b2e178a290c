// What validate and the type checker say, as findings.
import { isFile } from '../plugin/files.ts'
import { manifestFile } from '../plugin/layout.ts'
import { marketplaceFile } from '../plugin/marketplace.ts'
import { type Section, validate } from '../plugin/validate/validate.ts'
import { type CheckFinding, findingOf } from './report.ts'

function findingsIn(mod: string, { file, errors, warnings }: Section): CheckFinding[] {
  // A hook that tickover never raises is no fault of the mod's, and is listed among those that never ran.
  return [...errors, ...warnings]
    .filter(({ code }) => code !== 'never-raised')
    .map(one => {
      const isField = one.path !== 'json' && one.path !== 'root' && !one.path.startsWith('modules.')
      const finding = findingOf(
        'invalid',
        mod,
        one.position ?? { file },
        isField ? `${one.path}: ${one.message}` : one.message,
      )
      // State works the same whether or not the types declare it.
      if (one.code === 'undeclared-state')
        return { ...finding, severity: 'warning', message: `${finding.message}. The mod runs, but fails validation` }
      return errors.includes(one) ? finding : { ...finding, severity: 'warning' }
    })
}

export async function validateMod(mod: string, root: string): Promise<CheckFinding[]> {
  // A plugin that a marketplace lists needs no manifest.
  const hasManifest = isFile(manifestFile(root))
  const { manifest, contents } = validate(hasManifest ? manifestFile(root) : root)
  const validated = [...(hasManifest ? [manifest] : []), ...contents].flatMap(section => findingsIn(mod, section))
  const module = contents.find(section => section.module)?.module
  if (!module) return validated
  const { findTypeMistakes } = await import('./types/index.ts')
  const typed = findTypeMistakes(mod, module)
  // Validate sees the plainest missing awaits and unknown methods too.
  const isAt = (a: CheckFinding, b: CheckFinding) => a.file === b.file && a.line === b.line
  const repeats = (one: CheckFinding) =>
    one.severity === 'warning' &&
    typed.some(other => other.rule !== 'type-error' && isAt(one, other) && one.column === other.column)
  const kept = validated.filter(one => !repeats(one))
  return [...kept, ...typed.filter(one => one.rule !== 'type-error' || !kept.some(other => isAt(one, other)))]
}

/** Of its own file. Each plugin is validated when its turn comes. */
export const validateMarketplace = (name: string, dir: string): CheckFinding[] =>
  findingsIn(name, validate(dir).manifest).filter(({ file }) => file === marketplaceFile(dir))
