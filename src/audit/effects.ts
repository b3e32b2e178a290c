// What a call on `$` does to the world, as far as its arguments show.
import path from 'node:path'
import { hostOf, isAgentCli, isModelApi, programsOf } from '../api/agent-cli.ts'
import { METHODS } from '../api/methods.ts'
import { isFile, isInside, readText } from '../plugin/files.ts'
import { type Cell, isConstant, isShape, OPTION, type Shape, UNKNOWN, type Use } from './flow/values.ts'
import type { EffectKind } from './report.ts'

export interface Effect {
  readonly kind: EffectKind
  readonly label: string
  readonly targets: readonly string[]
  /** What had to be assumed. */
  readonly doubt?: string
}

export interface Owner {
  readonly name: string
  readonly root: string
  /** The commands that the mod registers or answers. */
  readonly commands: ReadonlySet<string>
}

const WRITES = /^(fs\.(write|remove|rename|copy)|store\.(set|delete)|(config|env)\.set)$/
const TOOLS_THAT_SPEND = /^(Agent|Task|WebFetch|WebSearch|Skill|SlashCommand|SendMessage|CronCreate|ScheduleWakeup)$/
const TOOLS_THAT_WRITE = /^(Write|Edit|MultiEdit|NotebookEdit)$/
const COMMANDS_THAT_ARE_FREE =
  /^(clear|config|context|cost|exit|help|hooks|mcp|model|permissions|plugin|reload-plugins|status|usage)$/

const shown = (text: string): string => text.replaceAll(OPTION, '<option>').replace(new RegExp(`${UNKNOWN}+`, 'g'), '…')
const shapesIn = (cell?: Cell): Shape[] => [...(cell?.values ?? [])].filter(isShape)

/** The texts that some cells may hold. It is never empty: what was not followed is `UNKNOWN`. */
export function textsOf(...cells: (Cell | undefined)[]): string[] {
  const texts = cells.flatMap(cell => [...(cell?.values ?? [])].filter(isConstant).map(String))
  return texts.length > 0 ? [...new Set(texts)] : [UNKNOWN]
}

/** Where the objects in a cell may hold a field. An object from outside holds anything. */
export function fieldOf(cell: Cell | undefined, name: string): Cell[] {
  if (!cell) return []
  const held = shapesIn(cell).flatMap(({ fields, anywhere }) => {
    const own = fields.get(name)
    // In `{ ...e, tool: 'Read' }` the field that is spelled out is the one that counts.
    return own?.values.size && [...anywhere.values].every(value => value === UNKNOWN)
      ? own
      : [own ?? [], anywhere].flat()
  })
  return cell.values.has(UNKNOWN) ? [...held, cell] : held
}

/** Command lines that between them show each word that a list may hold, in its place. */
function commandLines(cells: readonly (Cell | undefined)[]): string[][] {
  const lines = cells.flatMap(shapesIn).flatMap(({ fields, known, anywhere, tail }) => {
    const places = Array.from({ length: Math.max(known, 1) }, (_, index) =>
      textsOf(fields.get(String(index)), anywhere, known === 0 ? tail : undefined),
    )
    const later = [tail, ...[...fields].flatMap(([key, cell]) => (Number(key) >= known ? cell : []))]
    const rest = later.some(cell => cell.values.size > 0) ? textsOf(...later) : []
    const usual = places.map(([first = UNKNOWN]) => first)
    const variants = places.flatMap((words, index) =>
      index === 0 ? [usual] : words.slice(1).map(word => usual.with(index, word)),
    )
    // The order of the rest is not known, so each of them takes a turn at being first.
    const endings = rest.length > 0 ? rest.map(word => [word, ...rest.filter(other => other !== word)]) : [[]]
    return (places[0] ?? []).flatMap(program =>
      variants.flatMap(line => endings.map(end => [...line.with(0, program), ...end])),
    )
  })
  const others = cells.flatMap(cell => [...(cell?.values ?? [])].filter(isConstant).map(text => [String(text)]))
  return lines.length + others.length > 0 ? [...lines, ...others] : [[UNKNOWN]]
}

/** Looks one level into the plugin's own scripts. */
function runsAgentScript(argv: readonly string[], root: string): boolean {
  const words = argv.flatMap(arg => [
    arg,
    ...arg
      .replaceAll(root, OPTION)
      .split(/[\s"';]+/)
      .map(word => word.replaceAll(OPTION, root)),
  ])
  const scripts = words.filter(file => path.isAbsolute(file) && isInside(root, file) && isFile(file))
  return scripts.some(file => {
    const script = readText(file)
    if (/\.(m?[jt]s|cjs|py|rb|pl)$/.test(file))
      return script.match(/(["'`]).*?\1/g)?.some(text => isAgentCli(['sh', '-c', text.slice(1, -1)]))
    return !/\.(json|md|txt)$/.test(file) && isAgentCli(['sh', '-c', script.replace(/^\s*#.*/gm, '')])
  })
}

export function processEffect(label: string, lines: readonly string[][], root: string): Effect {
  // A program that the person chose may well be their shell.
  const asShell = (argv: string[]) => (argv[0] === OPTION ? argv.with(0, 'sh') : argv)
  const agents = lines.filter(argv => isAgentCli(asShell(argv)) || runsAgentScript(argv, root))
  const namesOf = (some: readonly string[][]) => [
    ...new Set(some.map(argv => shown(programsOf(argv).slice(0, 4).join(' ')))),
  ]
  if (agents.length > 0) return { kind: 'spend', label, targets: namesOf(agents) }
  // An option with a default is for the path of that program, or of one like it. With none, it may name anything.
  const isChosen = (argv: string[]) => {
    const [, ...inScript] = programsOf(asShell(argv))
    return [inScript.length > 0 ? inScript : argv[0]].flat().some(name => name === OPTION || name === '')
  }
  const isOpen = lines.every(isChosen) || lines.some(argv => programsOf(argv).some(name => name.includes(UNKNOWN)))
  const doubt = 'the program is not known, and could be an agent CLI'
  return isOpen
    ? { kind: 'spend', label, targets: namesOf(lines), doubt }
    : { kind: 'process', label, targets: namesOf(lines) }
}

function processCall(label: string, argv: readonly (Cell | undefined)[], init: Cell | undefined, root: string): Effect {
  const input = [...fieldOf(init, 'stdin'), ...fieldOf(init, 'input')].filter(cell => cell.values.size > 0)
  // A shell with no arguments runs its input.
  const withInput = (line: string[]) =>
    line.length <= 2 && /sh$/.test(line[0] ?? '') && input.length > 0 && (line[1] ?? '-').startsWith('-')
      ? textsOf(...input).map(script => ['sh', '-c', script])
      : [line]
  return processEffect(label, commandLines(argv).flatMap(withInput), root)
}

export function httpEffect(label: string, urls: readonly string[]): Effect {
  return {
    kind: urls.some(isModelApi) ? 'spend' : 'host',
    label,
    targets: [...new Set(urls.map(url => shown(hostOf(url))))],
  }
}

function toolEffect(label: string, input: Cell | undefined, root: string): Effect | undefined {
  const tools = textsOf(...fieldOf(input, 'tool'))
  const targets = tools.map(shown)
  if (tools.some(tool => TOOLS_THAT_SPEND.test(tool))) return { kind: 'spend', label, targets }
  if (tools.some(tool => tool.startsWith(UNKNOWN))) {
    return { kind: 'spend', label, targets, doubt: 'the tool is not known, and could start an agent' }
  }
  if (tools.some(tool => /^(Bash|PowerShell|Monitor)$/.test(tool))) {
    return processEffect(
      label,
      textsOf(...fieldOf(input, 'command')).map(script => ['sh', '-c', script]),
      root,
    )
  }
  if (!tools.some(tool => TOOLS_THAT_WRITE.test(tool))) return undefined
  return { kind: 'write', label, targets: textsOf(...fieldOf(input, 'file_path')).map(shown) }
}

function commandEffect(label: string, input: Cell | undefined, own: Owner['commands']): Effect | undefined {
  const others = textsOf(...fieldOf(input, 'command')).filter(
    name => !own.has(name) && !COMMANDS_THAT_ARE_FREE.test(name),
  )
  if (others.length === 0) return undefined
  const doubt = others.includes('compact') ? undefined : "the command is not the mod's own, and could start a turn"
  return { kind: 'spend', label, targets: others.map(name => `/${shown(name)}`), doubt }
}

export function effectOf({ method, args: [first, second] }: Use, { root, commands }: Owner): Effect | undefined {
  const label = `$.${method}`
  if (method === UNKNOWN)
    return { kind: 'spend', label: '$', targets: [], doubt: '`$` is handed to code that was not followed' }
  if (METHODS[method]?.spends) return { kind: 'spend', label, targets: [] }
  if (method === 'process.run') return processCall(label, [first], second, root)
  if (method === 'process.spawn' || method === 'process.open')
    return processCall(label, fieldOf(first, 'argv'), first, root)
  if (method === 'http.fetch' || method === 'http.stream') return httpEffect(label, textsOf(first))
  if (method === 'mcp.call') return { kind: 'host', label, targets: textsOf(first).map(shown) }
  if (method === 'tool.call') return toolEffect(label, first, root)
  if (method === 'command.run') return commandEffect(label, first, commands)
  if (!WRITES.test(method)) return undefined
  const written = method === 'config.set' ? fieldOf(first, 'key') : [/rename|copy/.test(method) ? second : first]
  return { kind: 'write', label, targets: [...new Set(textsOf(...written).map(shown))] }
}
