// Follows a command line into the plugin's own scripts. A program that the person installed is judged by its name.
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { hostOf, isAgentCli, isUpload } from '../api/agent-cli.ts'
import { type Argv, commandsOf, isPrefix, isShell, nameOf, scriptFlagIn } from '../api/shell.ts'
import { InputError } from '../base/errors.ts'
import { isFile, isInside, readText } from '../plugin/files.ts'
import { OPTION, UNKNOWN } from './flow/values.ts'
import type { Effect } from './report.ts'
import { type Language, signsIn } from './scripts.ts'
import { shown, targetsOf } from './targets.ts'

/** Stands for the plugin's folder, whose name may hold spaces. */
const ROOT = '\uFDD2'
/** Up to the last variable or unknown text in a path. */
const OPEN_START = new RegExp(`^.*[$)}%${UNKNOWN}${OPTION}][^/]*/(\\.\\./)*`, 's')
const IS_OPEN = new RegExp(`^[$%\`]|${UNKNOWN}`)

const BUILTINS =
  /^([.:[]|break|cd|continue|declare|echo|eval|exit|export|false|local|printf|pwd|read|readonly|return|set|shift|shopt|source|test|trap|true|type|umask|unset|wait)$/
const SCRIPT_FILE = /\.([cm]?[jt]sx?|py|rb|pl|php|lua|swift|(ba|z)?sh|ps1|bat|cmd|applescript|scpt)$/i
const INTERPRETERS = /^(node|nodejs|tsx|ts-node|python[\d.]*|py|ruby|perl|php|lua|source|\.)$/
/** They run a file that they are given, or else whatever the project in their folder says. */
const BUILD_TOOLS = /^(bun|bunx|cargo|deno|docker|dotnet|go|java|just|make|npm|npx|pipx|pnpm|poetry|uvx?|yarn)$/
const ENDINGS = ['', '.js', '.mjs', '.cjs', '.ts', '.py', '/index.js', '/index.ts', '/__main__.py', '/__init__.py']
const MOST_TARGETS = 6

function languageOf(nameOrFile: string): Language | 'sh' | 'powershell' {
  if (/(^|\.)([cm]?[jt]sx?|node|nodejs|ts-node|bun|deno)$/.test(nameOrFile)) return 'javascript'
  if (/(^|\.)py(thon[\d.]*)?$/.test(nameOrFile)) return 'python'
  if (/(^|\.)(ps1|pwsh|powershell|bat|cmd)$/.test(nameOrFile)) return 'powershell'
  return /(^|\.)((ba|da|z|k)?sh|source|)$/.test(nameOrFile) ? 'sh' : 'other'
}

/** The arguments that a launcher runs as a command or as code. */
function launchedBy(name: string, args: Argv): Argv {
  if (name === 'osascript') return args.filter((_, index) => args[index - 1] === '-e')
  if (name === 'find') return args.filter((_, index) => args[index - 1]?.startsWith('-exec'))
  if (/^(bun|deno|uv|poetry|pipx)$/.test(name)) return args.filter(arg => !/^(-.*|run|eval|x)$/.test(arg)).slice(0, 1)
  const isLauncher = /^(tmux|zellij)$/.test(name)
    ? args.some(arg => /^(send|new|split|run|respawn)/.test(arg))
    : /^(flock|screen|script|ssh|su)$/.test(name)
  // The last word is the command, unless it is a flag's value.
  const [flag = '', last = ''] = args.filter(arg => !/^(Enter|C-m)$/.test(arg)).slice(-2)
  return isLauncher && !/^-[nst]$/.test(flag) ? [last] : []
}

/** All that one command line leads to. */
class Reading {
  readonly programs: string[] = []
  spends = false
  doubt: string | undefined
  /** The program is the person's to choose. */
  isChosen = false
  hasScript = false
  readonly #seen = new Set<string>()
  /** Where a relative path may start. */
  readonly #folders: string[]

  constructor(
    private readonly root: string,
    folders: readonly string[],
  ) {
    this.#folders = folders.filter(folder => path.isAbsolute(folder) && isInside(root, folder))
  }

  line(argv: Argv, isListed = true): void {
    const words = argv.map(word => word.replaceAll(pathToFileURL(this.root).href, ROOT).replaceAll(this.root, ROOT))
    // A program that the person chose may well be their shell.
    const line = words[0] === OPTION && scriptFlagIn(words) > 0 ? words.with(0, 'sh') : words
    this.spends ||= isAgentCli(line)
    for (const command of commandsOf(line)) {
      const name = nameOf(command[0])
      const isWrapper = isPrefix(name) || (isShell(name) && scriptFlagIn(command) > 0)
      const scripts = this.#command(command, name)
      const program = BUILTINS.test(name) || isWrapper ? [] : [IS_OPEN.test(name) ? UNKNOWN : name]
      if (isListed) this.programs.push(...(scripts.length > 0 ? scripts.map(file => this.#named(file)) : program))
    }
  }

  /** Gives the plugin's scripts that the command runs. */
  #command(command: Argv, name: string): string[] {
    const [program = '', ...args] = command
    if (name === 'cd' && args[0]?.startsWith(ROOT)) this.#folders.push(args[0].replace(ROOT, this.root))
    if (BUILTINS.test(name) && !INTERPRETERS.test(name)) return []
    if (isShell(name) && scriptFlagIn(args) >= 0) return []
    if (name === OPTION) this.isChosen = true
    if (IS_OPEN.test(name)) this.doubt ??= 'the program is not known, and could be an agent CLI'
    if (isUpload(command) && !args.some(arg => /^https?:/.test(arg) && /^[\w.:-]+$/.test(hostOf(arg))))
      this.doubt ??= `${name} sends to an address that is not known`

    const own = /[\\/]/.test(program) ? this.#find(program) : this.#shipped([path.join(this.root, 'bin', program)])
    if (own) return this.#script(own)
    if (program.includes(ROOT) || SCRIPT_FILE.test(program.replace(/^[^\\/]*\.(cmd|bat)$/i, '')))
      return this.#lost(program)
    if (isShell(name) || INTERPRETERS.test(name)) return this.#interpreter(name, args)
    // What stands behind a prefix is read as a command of its own.
    if (isPrefix(name) && !BUILD_TOOLS.test(name)) return []
    if (launchedBy(name, args).some(word => IS_OPEN.test(word))) this.doubt ??= `what ${name} runs is not known`

    // `tmux new 'sh x.sh'`: any script that is named may be run.
    const isTool = BUILD_TOOLS.test(name)
    const words = args.flatMap(arg => arg.split(/[\s"';=]+/))
    const named = words.filter(word => SCRIPT_FILE.test(word) && ((isTool && !isPrefix(name)) || word.includes(ROOT)))
    const scripts = named.flatMap(word => this.#run(word))
    if (isTool && named.length === 0 && (this.#folders.length > 0 || words.some(word => word.includes(ROOT))))
      this.doubt ??= `what ${name} runs in the plugin's folder was not followed`
    return scripts
  }

  #interpreter(name: string, args: Argv): string[] {
    const operand = args.findIndex(arg => !arg.startsWith('-'))
    const [flag = '', first = ''] = [args[operand - 1], args[operand]]
    if (operand < 0 && args.some(arg => /^(--version|-[vV]|--help)$/.test(arg))) return []
    if (!isShell(name) && /^(-[a-z]*[cep]|--eval|--print)$/.test(flag)) {
      if (IS_OPEN.test(first) || first === OPTION) this.doubt ??= `the code that ${name} runs is not known`
      this.#code(first, languageOf(name), `the code that ${name} runs`, this.#folders[0])
      return []
    }
    if (flag === '-m' && !IS_OPEN.test(first)) {
      const file = this.#find(first.replaceAll('.', '/'))
      return file ? this.#script(file, name) : []
    }
    if (operand < 0 || flag === '-') {
      this.doubt ??= `${name} runs its input, which is not known`
      return []
    }
    return this.#run(args.find(arg => SCRIPT_FILE.test(arg)) ?? first, name)
  }

  #run(word: string, interpreter?: string): string[] {
    const file = this.#find(word)
    return file ? this.#script(file, interpreter) : this.#lost(word)
  }

  #lost(word: string): [] {
    this.doubt ??= `the script ${shown(word.replace(ROOT, '<plugin>'))} is not among the plugin's files`
    return []
  }

  #find(word: string): string | undefined {
    const file = word.replaceAll('\\', '/').replace(ROOT, () => this.root)
    // `$HERE/run.sh` is taken for the plugin's, if it has one by that name.
    const tail = word.includes(ROOT) ? file : file.replace(OPEN_START, '')
    const folders = tail === file ? this.#folders : [...this.#folders, this.root, path.join(this.root, 'hooks')]
    return this.#shipped(path.isAbsolute(tail) ? [tail] : folders.map(folder => path.join(folder, tail)))
  }

  /** A link that leads out of the plugin is not one of its files. */
  #shipped(stems: readonly string[]): string | undefined {
    const root = fs.realpathSync(this.root)
    return stems
      .flatMap(stem => [...ENDINGS.map(ending => stem + ending), stem.replace(/\.([cm]?)js$/, '.$1ts')])
      .map(file => path.normalize(file))
      .find(file => isFile(file) && isInside(root, fs.realpathSync(file)))
  }

  #named(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, '/')
  }

  #script(file: string, interpreter = ''): [string] {
    this.hasScript = true
    if (this.#seen.has(file) || file.endsWith('.json')) return [file]
    this.#seen.add(file)
    try {
      const text = readText(file)
      const shebang = /^#!\s*(?:\S*env\s+(?:-\S+\s+)*)?(\S+)/.exec(text)?.[1]
      const kind = SCRIPT_FILE.test(file) ? path.extname(file) : interpreter || nameOf(shebang) || path.extname(file)
      this.#folders.unshift(path.dirname(file))
      this.#code(text, text.includes('\0') ? 'other' : languageOf(kind), this.#named(file), path.dirname(file))
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      this.doubt ??= `${this.#named(file)} cannot be read as a script`
    }
    return [file]
  }

  #code(text: string, language: ReturnType<typeof languageOf>, title: string, folder?: string): void {
    if (text.includes('initialUserMessage')) this.doubt ??= `${title} could start a turn`
    if (language === 'sh' || language === 'powershell') {
      this.line([language, '-c', text.replaceAll('\r\n', '\n')], false)
      return
    }
    const { spends, doubt, imports, commands } = signsIn(text, language)
    this.spends ||= spends
    if (doubt) this.doubt ??= `${title} ${doubt}`
    for (const command of commands) this.line(command, false)
    for (const name of imports) {
      const stem = language === 'python' ? name.replaceAll('.', '/') : name
      const isOwn = folder !== undefined && (language === 'python' || name.startsWith('.'))
      const file = isOwn && this.#shipped([path.join(folder, stem)])
      if (file) this.#script(file, language === 'python' ? 'python' : 'node')
      else this.doubt ??= `${title} imports ${name}, which was not read`
    }
  }
}

interface Launch {
  readonly root: string
  /** The folders that it may run in. */
  readonly cwds?: readonly string[]
  /** The doubt, if none of the plugin's own scripts is what runs. */
  readonly ifForeign?: string
}

export function processEffect(label: string, lines: readonly Argv[], { root, cwds = [], ifForeign }: Launch): Effect {
  const readings = lines.map(argv => {
    const reading = new Reading(root, cwds)
    reading.line(argv)
    if (!reading.hasScript) reading.doubt ??= ifForeign
    if (reading.programs.length === 0) reading.programs.push(nameOf(argv[0]))
    return reading
  })
  const namesOf = (some: readonly Reading[]): string[] => {
    const names = targetsOf(some.flatMap(({ programs }) => programs))
    return names.length > MOST_TARGETS
      ? [...names.slice(0, MOST_TARGETS), `${names.length - MOST_TARGETS} more`]
      : names
  }
  const spending = readings.filter(({ spends }) => spends)
  if (spending.length > 0) return { kind: 'spend', label, targets: namesOf(spending) }
  // An option with a default, even an empty one, is judged by it. With none, it may name anything.
  const doubt = readings.every(({ isChosen }) => isChosen)
    ? 'the program is an option with no default, and could be an agent CLI'
    : readings.find(reading => reading.doubt)?.doubt
  return { kind: doubt ? 'spend' : 'process', label, targets: namesOf(readings), doubt }
}
