// Fails when an import points down the layers, when files import each other in a circle, or when a layer that runs in
// every world asks the real machine.
import fs from 'node:fs'
import path from 'node:path'
import { parseSync } from 'oxc-parser'

const LAYERS = [
  'base',
  'api',
  'plugin',
  'realm',
  'kernel',
  'worlds',
  'nouns',
  'ui',
  'agent',
  'session',
  'chat',
  'virtual',
  'headless',
  'paint',
  'picture',
  'terminal',
  'simulate',
  'preview',
  'audit',
  'testing',
  'authoring',
  'check',
  'library',
  'cli',
  'index.ts',
]

const root = path.resolve(import.meta.dirname, '../src')
const layerOf = file => LAYERS.indexOf(file.split(path.sep)[0])

function importsOf(file) {
  const source = fs.readFileSync(path.join(root, file), 'utf8')
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module
  const isRun = entries => entries.length === 0 || entries.some(entry => !entry.isType)
  return [
    ...staticImports.map(({ moduleRequest, entries }) => ({ to: moduleRequest.value, isRun: isRun(entries) })),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .map(entry => ({ to: entry.moduleRequest?.value ?? '', isRun: !entry.isType })),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => ({
      to: source.slice(start + 1, end - 1),
      isRun: true,
    })),
  ]
    .filter(({ to }) => /^\..*\.tsx?(\?guest)?$/.test(to))
    .map(({ to, isRun }) => ({ to: path.join(path.dirname(file), to.replace('?guest', '')), isRun }))
}

const files = fs.readdirSync(root, { recursive: true }).filter(file => /(?<!\.test|\.d)\.tsx?$/.test(file))
const graph = new Map(files.map(file => [file, importsOf(file)]))
const faults = []

for (const [file, imports] of graph) {
  if (layerOf(file) < 0) faults.push(`${file} is in no layer`)
  for (const { to } of imports) if (layerOf(to) > layerOf(file)) faults.push(`${file} imports ${to}, a later layer`)
}

// A simulation repeats only if these come from `World`. The calendar is where a world gets its start and zone.
const IN_EVERY_WORLD = /^(nouns|ui|agent|session|chat|virtual(?!.calendar))\b/
const REAL_MACHINE =
  /'node:os'|\brandomUUID\b.*from '|\b(Math\.random|Date\.now|process\.(platform|arch|pid|env|cwd))\b(?!['`])/

for (const file of files.filter(file => IN_EVERY_WORLD.test(file))) {
  const [used] = REAL_MACHINE.exec(fs.readFileSync(path.join(root, file), 'utf8')) ?? []
  if (used) faults.push(`${file} asks the real machine, not its World: ${used}`)
}

// An import waits on the real disk, so virtual time would run past it. Only the real world is watched for saves.
for (const file of files.filter(file => IN_EVERY_WORLD.test(file) && file !== path.join('session', 'watch.ts'))) {
  const source = fs.readFileSync(path.join(root, file), 'utf8')
  const isTracked = ({ start }) => /\btrack\(\s*$/.test(source.slice(0, start))
  if (!parseSync(file, source).module.dynamicImports.every(isTracked)) {
    faults.push(`${file} imports lazily: write scheduler.track(import(...))`)
  }
}

const visited = new Set()
function findCircles(file, trail) {
  if (trail.includes(file)) faults.push(`circle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`)
  if (visited.has(file)) return
  visited.add(file)
  for (const { to, isRun } of graph.get(file) ?? []) if (isRun) findCircles(to, [...trail, file])
}
for (const file of files) findCircles(file, [])

console.log(faults.join('\n') || `${files.length} files keep to the layers`)
process.exitCode = faults.length > 0 ? 1 : 0
