// Looks through a script that is not a shell's for signs of spending. Its flow is not followed, only its words.
import { isBuiltin } from 'node:module'
import { isAgentCli, isModelApi } from '../api/agent-cli.ts'

export type Language = 'javascript' | 'python' | 'other'

export interface Signs {
  readonly spends: boolean
  /** What it does that was not followed. */
  readonly doubt?: string
  /** Its own files that it imports, without their extensions. */
  readonly imports: readonly string[]
  /** The command lines that it spells out. */
  readonly commands: readonly string[][]
}

const MODEL_SDKS =
  /^(@anthropic-ai\/|@ai-sdk\/|@openai\/|@langchain\/|@google\/gen|google\.gen|(ai|anthropic|openai|litellm|langchain\w*|pydantic_ai|claude_(agent|code)_sdk)($|[./]))/
/** The standard modules that scripts commonly use. Any other is taken for a package. */
const PYTHON_MODULES = new Set(
  `__future__ abc argparse array ast asyncio atexit base64 bisect calendar codecs collections concurrent configparser
  contextlib copy csv dataclasses datetime decimal difflib enum errno fcntl fnmatch functools getpass glob gzip hashlib
  heapq hmac html http io itertools json locale logging math mimetypes operator os pathlib platform pprint queue random re
  secrets select shlex shutil signal socket sqlite3 ssl stat statistics string struct subprocess sys tarfile tempfile
  termios textwrap threading time tomllib traceback tty types typing unicodedata urllib uuid warnings wave xml zipfile zlib
  zoneinfo`.split(/\s+/),
)

const STRING = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g
const stringsIn = (code: string): string[] => (code.match(STRING) ?? []).map(text => text.slice(1, -1))
const captures = (code: string, pattern: RegExp): string[] => [...code.matchAll(pattern)].map(([, text = '']) => text)

interface Syntax {
  readonly comment: RegExp
  importsIn(code: string): string[]
  isStandard(name: string): boolean
  /** Where a script has this, it can start programs. */
  readonly canStart: RegExp
  /** These two capture the start of the call's arguments. */
  readonly starts: RegExp
  readonly requests: RegExp
  readonly evaluates: RegExp
}

const SYNTAXES: Readonly<Record<Exclude<Language, 'other'>, Syntax>> = {
  javascript: {
    comment: /^\s*(\/\/|\/?\*|#!).*/gm,
    importsIn: code => captures(code, /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\s]+)["'`]/g),
    isStandard: name => isBuiltin(name) || name === 'bun',
    canStart: /child_process|\b(Bun|Deno)\b|["']bun["']/,
    starts: /(?<!\/[a-z]*\.)\b(?:(?:spawn|exec|execFile)(?:Sync)?|fork|Command)\s*\(\s*(?=(.{0,400}))/g,
    requests: /(?:\bfetch|\brequest|\bconnect|createConnection|WebSocket)\s*\(\s*(?=(.{0,400}))/g,
    evaluates:
      /\b(eval|Function|Worker|runIn\w+)\s*\(|\b(import|require)\s*\(\s*(?!["'][^"']*["']\s*\))|promisify\(\s*(\w+\.)?(exec|spawn)|\b(spawn|exec)\w*(\s+as\s|\s*:\s*\w+\s*[,}])|(^|[\s.])\$`/,
  },
  python: {
    comment: /^\s*#.*/gm,
    importsIn: code => [
      ...captures(code, /(?:^|;)[ \t]*from\s+([\w.]+)\s+import\b/gm),
      ...captures(code, /(?:^|[;:])[ \t]*import[ \t]+([\w., \t]+)/gm).flatMap(names =>
        names.split(',').map(name => name.trim().split(/\s/)[0] ?? ''),
      ),
    ],
    isStandard: name => PYTHON_MODULES.has(name.split('.')[0] ?? ''),
    canStart: /subprocess|\bos\b/,
    starts:
      /\b(?:run|call|check_call|check_output|get\w*output|[pP]open|(?<!platform\.)system|exec[lv]\w*|\w*spawn\w*|create_subprocess_\w+)\(\s*(?=(.{0,400}))/g,
    requests: /\b(?:urlopen|Request|HTTPS?Connection|create_connection)\(\s*(?=(.{0,400}))/g,
    evaluates: /(?<!\.)\b(eval|exec|__import__)\(/,
  },
}

/** A first argument that is one whole string, or a list that starts with one. */
const SPELLED_OUT = /^(\[\s*)?(["'])(?:\\.|(?!\2)[^\\])*\2\s*[,)\]]/
const KNOWN_HOST = /^f?["'`]\w+:\/\/[\w.:-]+[/"'`]/

/** What a shell would be given for a call such as `spawn('git', ['log'])`. */
function commandOf(call: string): string[] {
  const words = stringsIn(call.split(/[{)]\s*(?=[^"']*$)|\b\w+=/)[0] ?? '')
  return /\s/.test(words[0] ?? '') ? ['sh', '-c', words[0] ?? ''] : words
}

export function signsIn(text: string, language: Language): Signs {
  const syntax = language === 'other' ? undefined : SYNTAXES[language]
  const code = text.replace(syntax?.comment ?? /^\s*#.*/gm, '')
  const imports = (syntax?.importsIn(code) ?? []).filter(name => !syntax?.isStandard(name))
  const spends =
    imports.some(name => MODEL_SDKS.test(name)) ||
    stringsIn(code).some(string => isModelApi(string, false) && string.includes('//')) ||
    ((syntax?.canStart.test(code) ?? true) &&
      stringsIn(code).some(string => /^[^A-Z]/.test(string) && isAgentCli(['sh', '-c', string])))
  if (!syntax) return { spends, doubt: 'is in a language that is not read', imports, commands: [] }

  const starts = syntax.canStart.test(code) ? captures(code, syntax.starts) : []
  const isOpen = (call: string) => !KNOWN_HOST.test(call) || isModelApi(stringsIn(call)[0] ?? '')
  const doubt = [
    starts.some(call => !SPELLED_OUT.test(call)) && 'starts a program that is not known',
    captures(code, syntax.requests).some(isOpen) && 'makes a request that could ask a model',
    syntax.evaluates.test(code) && 'runs code that is not known',
  ].find(one => one !== false)
  return { spends, doubt, imports, commands: starts.filter(call => SPELLED_OUT.test(call)).map(commandOf) }
}
