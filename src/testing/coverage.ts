import { type Profiler, Session } from 'node:inspector/promises'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { convert } from 'ast-v8-to-istanbul'
import libCoverage from 'istanbul-lib-coverage'
import libReport from 'istanbul-lib-report'
import reports from 'istanbul-reports'
import { parseSync } from 'oxc-parser'
import { InputError, messageOf } from '../base/errors.ts'
import { readText } from '../plugin/files.ts'
import type { Plugin } from '../plugin/plugin.ts'
import type { CompiledModule } from '../plugin/program.ts'
import { writeReports } from '../plugin/reports.ts'
import { mappingsOf } from '../plugin/source-map.ts'
import { SHARED_PREFIX } from '../realm/realm.ts'
import { CoverageFiles } from './coverage-files.ts'

/** One for the process: code that V8 compiled before a restart would lose its block counters. */
let inspector: Session | undefined

/** The inspector and `pathToFileURL` escape different characters, so it is the paths that are compared. */
const isOf = ({ url }: Profiler.ScriptCoverage, file: string): boolean =>
  (url.startsWith('file:') ? fileURLToPath(url) : url) === file

async function* measure(module: CompiledModule, scripts: readonly Profiler.ScriptCoverage[]) {
  const { file } = module
  const code = `${SHARED_PREFIX}${module.code}\n})`
  const url = pathToFileURL(file).href
  const mappings = mappingsOf(module, SHARED_PREFIX.length)
  // The linker's own code comes first, and has no place in the source.
  const sourceStart = mappings[0]?.[0]?.[0] ?? code.indexOf('\n')
  const ignoreNode = (node: object): boolean => (node as { start: number }).start < sourceStart
  const sourceMap = {
    version: 3,
    names: [],
    sources: [url],
    sourcesContent: [readText(file)],
    mappings,
  }
  // A test that imports the file has a script of its own. One of another length is an edit made by a test.
  const runs = scripts.filter(script => isOf(script, file) && script.functions[0]?.ranges[0]?.endOffset === code.length)
  for (const { functions } of runs.length > 0 ? runs : [{ functions: [] }]) {
    const ast = parseSync(file, code, { lang: 'js' }).program
    yield await convert({ ast, code, sourceMap: sourceMap as never, coverage: { url, functions }, ignoreNode })
  }
}

/** Counts, with V8's own counters, what of the mods' code runs from now on. */
export async function startCoverage(): Promise<void> {
  if (inspector) return
  inspector = new Session()
  inspector.connect()
  await inspector.post('Profiler.enable')
  await inspector.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true })
}

/** Writes lcov.info and an HTML report into `dir` for all that ran since the last call, and gives the table. */
export async function reportCoverage(plugins: readonly Plugin[], dir: string): Promise<string> {
  const scripts = (await inspector?.post('Profiler.takePreciseCoverage'))?.result ?? []
  const coverageMap = libCoverage.createCoverageMap({})
  for (const module of plugins.flatMap(plugin => plugin.program?.modules ?? [])) {
    for await (const measured of measure(module, scripts)) coverageMap.merge(measured)
  }
  const context = libReport.createContext({ dir, coverageMap })
  const files = new CoverageFiles(dir)
  Object.defineProperty(context, 'writer', { value: files })
  try {
    reports.create('lcovonly').execute(context)
    reports.create('html').execute(context)
    reports.create('text', { file: 'table.txt', maxCols: process.stdout.columns || 120 }).execute(context)
  } catch (error) {
    throw new InputError(`the coverage report cannot be made: ${messageOf(error)}`, { file: dir })
  }
  writeReports('--coverage-dir', files.contents)
  return String(files.contents.get(path.join(dir, 'table.txt')))
}
