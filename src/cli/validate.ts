import { formatPosition } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import type { Finding } from '../plugin/document.ts'
import { validate as check, type Report, type Section } from '../plugin/validate/validate.ts'

const TITLES = { plugin: 'plugin manifest', marketplace: 'marketplace manifest', hooks: 'hooks' }

const located = ({ message, position }: Finding): string =>
  position ? `${formatPosition(position)}: ${message}` : message

function describe({ path, message, position }: Finding): string {
  const isField = path !== 'json' && path !== 'root' && path !== 'directory' && !/^(modules\.|line \d)/.test(path)
  return located({ path, position, message: isField ? `${path}: ${message}` : message })
}

function paragraphsOf({ type, file, errors, warnings, notes }: Section): string[] {
  const bullets = (lines: readonly string[]) => (lines.length > 0 ? [lines.map(line => `  ❯ ${line}`).join('\n')] : [])
  const found = (mark: string, noun: string, list: readonly Finding[]) =>
    list.length > 0
      ? [`${mark} Found ${list.length} ${noun}${list.length > 1 ? 's' : ''}:`, ...bullets(list.map(describe))]
      : []
  return [
    `Validating ${TITLES[type]}: ${file}`,
    ...found('✘', 'error', errors),
    ...found('⚠', 'warning', warnings),
    ...bullets(notes),
  ]
}

function jsonOf({ file, type, errors, warnings, notes, module }: Section) {
  const findings = (list: readonly Finding[]) =>
    list.map(finding => ({
      path: finding.path,
      message: located(finding),
      code: null,
      position: finding.position ?? null,
    }))
  const modules = (module ? [module] : []).map(({ entry, scan: { hooks, calls, env, state } }) => ({
    module: entry,
    uses: { events: [...new Set(hooks.map(({ event }) => event))], calls, env, state },
  }))
  const gatingHooks = (module?.gates ?? []).map(({ pattern, hook, hasCatch }) => ({
    module: module?.entry,
    pattern,
    hook,
    hasCatch,
  }))
  const wasm = (module?.wasm ?? []).map(binary => ({ module: module?.entry, file: binary }))
  return { file, type, errors: findings(errors), warnings: findings(warnings), notes, gatingHooks, wasm, modules }
}

function verdictOf({ manifest, contents }: Report, strict: boolean): { success: boolean; line: string } {
  const has = (kind: 'errors' | 'warnings') => [manifest, ...contents].some(section => section[kind].length > 0)
  if (has('errors')) return { success: false, line: '✘ Validation failed' }
  if (!has('warnings')) return { success: true, line: '✔ Validation passed' }
  if (strict) return { success: false, line: '✘ Validation failed (--strict treats warnings as errors)' }
  return { success: true, line: '✔ Validation passed with warnings' }
}

/** Only a module that is written in TypeScript starts the compiler. */
async function withDiagnostics({ manifest, contents }: Report): Promise<Report> {
  const typed = contents.flatMap(({ module }) => (module?.survey.graph.entry.language.startsWith('ts') ? module : []))
  if (typed.length === 0) return { manifest, contents }
  const { diagnose } = await import('../authoring/diagnostics.ts')
  return { manifest, contents: [...contents, ...typed.flatMap(diagnose)] }
}

export async function validate(
  target: string,
  { json = false, strict = false }: { json?: boolean; strict?: boolean },
): Promise<void> {
  const report = await withDiagnostics(check(target))
  const { manifest, contents } = report
  const { success, line } = verdictOf(report, strict)
  if (json) {
    const result = {
      success,
      strict,
      target: manifest.file,
      manifest: jsonOf(manifest),
      contents: contents.map(jsonOf),
    }
    console.log(JSON.stringify(result, null, 2))
  } else console.log(printable([...[manifest, ...contents].flatMap(paragraphsOf), line].join('\n\n')))
  process.exitCode = success ? 0 : 1
}
