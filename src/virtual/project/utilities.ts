// The small programs of a developer's machine.
import path from 'node:path'
import { SECOND } from '../../base/units.ts'
import type { VirtualFiles } from '../../worlds/virtual/files.ts'
import { BUG_MARK, PROJECT_ROOT } from './files.ts'
import { type Answer, Args, failure, lines, linesOf, lookUp } from './program.ts'
import type { Repository } from './repository.ts'

export interface Invocation {
  readonly words: readonly string[]
  readonly cwd: string
  readonly input: string
  readonly files: VirtualFiles
  readonly repo: Repository
}

type Utility = (invocation: Invocation) => Answer

/** The text of the files that are named, or else the input. Throws where one cannot be read. */
const textOf = ({ cwd, input, files }: Invocation, names: readonly string[]): string =>
  names.length === 0 ? input : names.map(name => Buffer.from(files.read(path.resolve(cwd, name), 0, Infinity))).join('')

const ends =
  (cut: (all: string[], count: number) => string[]): Utility =>
  invocation => {
    const args = new Args(invocation.words, ['-n', '-c'])
    const count = args.value('-n') ?? '10'
    if (args.has('-c', '-f', '-F') || !/^\d+$/.test(count)) return undefined
    return lines(cut(linesOf(textOf(invocation, args.operands)), Number(count)))
  }

function date({ words, repo }: Invocation): Answer {
  const now = new Date(repo.now)
  const offset = words.includes('-u') ? 0 : -now.getTimezoneOffset()
  const local = new Date(repo.now + offset * 60 * SECOND)
  const [Y, m, d, H, M, S] = local.toISOString().split(/\D/)
  const [a, , b] = local.toUTCString().split(/,? /)
  const z = `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 60 * SECOND).toISOString().slice(11, 16).replace(':', '')}`
  const fields = {
    Y,
    m,
    d,
    H,
    M,
    S,
    a,
    b,
    z,
    s: `${Math.floor(repo.now / SECOND)}`,
    F: `${Y}-${m}-${d}`,
    T: `${H}:${M}:${S}`,
    Z: offset ? z : 'UTC',
  }
  if (words.some(word => !/^(\+|-u$)/.test(word))) return undefined
  const format = words.find(word => word.startsWith('+'))?.slice(1) ?? '%a %b %d %T %Z %Y'
  return `${format.replace(/%(\w)/g, (whole, field) => lookUp(fields, field) ?? whole)}\n`
}

function test({ repo }: Invocation): Answer {
  const [broken] = [...repo.workingTree()].find(([, text]) => text.includes(BUG_MARK)) ?? []
  if (!broken)
    return {
      stdout: ' ✓ test/cart.test.ts (12 tests)\n\n Test Files  1 passed (1)\n      Tests  12 passed (12)\n',
      ms: 6 * SECOND,
    }
  const stdout = ` FAIL  test/cart.test.ts > total\nAssertionError: expected 1099 to be 999\n ❯ ${broken}:2:3\n\n Test Files  1 failed (1)\n      Tests  1 failed | 11 passed (12)\n`
  return { stdout, exitCode: 1, ms: 6 * SECOND }
}

const quietCheck: Utility = () => ({ ms: 3 * SECOND })
const SCRIPTS = {
  test,
  vitest: test,
  jest: test,
  build: quietCheck,
  lint: quietCheck,
  tsc: quietCheck,
  eslint: quietCheck,
}

const packageManager: Utility = invocation => {
  const [name] = invocation.words.filter(word => !/^(-|run$|exec$)/.test(word))
  if (/^(install|i|ci|add)$/.test(name ?? ''))
    return { stdout: '\nadded 3 packages in 4s\n\nfound 0 vulnerabilities\n', ms: 4 * SECOND }
  return /^(-v|--version)$/.test(invocation.words[0] ?? '') ? '10.9.2\n' : lookUp(SCRIPTS, name)?.(invocation)
}

function grep(invocation: Invocation): Answer {
  const args = new Args(invocation.words)
  const [pattern, ...names] = args.operands
  if (pattern === undefined || names.length > 0 || invocation.words.some(word => /^-(?![civqE]+$)/.test(word)))
    return undefined
  const wanted = new RegExp(pattern, args.has('-i') ? 'i' : '')
  const found = linesOf(invocation.input).filter(line => wanted.test(line) !== args.has('-v'))
  return {
    stdout: args.has('-q') ? '' : args.has('-c') ? `${found.length}\n` : lines(found),
    exitCode: Number(found.length === 0),
  }
}

const which: Utility = ({ words }) => {
  const name = words.at(-1) ?? ''
  return /^(git|gh|bash|sh)$/.test(name) || lookUp(UTILITIES, name) ? `/usr/bin/${name}\n` : failure('')
}

export const UTILITIES: Readonly<Record<string, Utility>> = {
  ...{ date, grep, which, vitest: test, tsc: quietCheck, eslint: quietCheck },
  ...{ npm: packageManager, npx: packageManager, pnpm: packageManager, yarn: packageManager },
  command: invocation => (invocation.words[0] === '-v' ? which(invocation) : undefined),
  cat: invocation => textOf(invocation, new Args(invocation.words).operands),
  head: ends((all, count) => all.slice(0, count)),
  tail: ends((all, count) => all.slice(Math.max(0, all.length - count))),
  wc(invocation) {
    const args = new Args(invocation.words)
    const count = textOf(invocation, args.operands).split('\n').length - 1
    return args.has('-l') ? `${[count, ...args.operands].join(' ')}\n` : undefined
  },
  ls({ words, cwd, files }) {
    const args = new Args(words)
    const names = files.list(path.resolve(cwd, args.operands[0] ?? '.')).map(({ name }) => name)
    return lines(names.filter(name => args.has('-a', '-A') || !name.startsWith('.')).sort())
  },
  mkdir({ words, cwd, files }) {
    for (const name of new Args(words, ['-m']).operands) files.makeFolder(path.resolve(cwd, name))
    return ''
  },
  sleep: ({ words }) => ({ ms: (Number.parseFloat(words[0] ?? '') || 0) * SECOND }),
  echo: ({ words }) => `${words.join(' ')}\n`,
  pwd: ({ cwd }) => `${cwd}\n`,
  true: () => '',
  false: () => failure(''),
  whoami: () => 'user\n',
  hostname: () => 'workstation\n',
  nproc: () => '8\n',
  uname: ({ words }) =>
    `${lookUp({ '-m': 'x86_64', '-r': '6.1.0', '-a': 'Linux workstation 6.1.0 x86_64' }, words[0]) ?? 'Linux'}\n`,
  uptime: () => ' 09:00:00 up 3 days,  2:14,  1 user,  load average: 0.52, 0.58, 0.59\n',
  df: () =>
    'Filesystem 1024-blocks Used Available Capacity Mounted on\n/dev/sda1 488245288 205063020 283182268 42% /\n',
  du: ({ words }) => `184\t${new Args(words).operands[0] ?? PROJECT_ROOT}\n`,
  node: ({ words }) => (/^(-v|--version)$/.test(words[0] ?? '') ? 'v22.12.0\n' : undefined),
}
