import type { ProcessReply } from '../../worlds/virtual/processes.ts'

/** One run's arguments, read as most programs read them. */
export class Args {
  readonly operands: string[] = []
  /** The operands after `--`. */
  readonly paths: string[] = []
  readonly #options: [name: string, value: string | undefined][] = []

  /** `valued` are the options that take the next word. */
  constructor(words: readonly string[], valued: readonly string[] = []) {
    const rest = [...words]
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      const [, name = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? []
      if (word === '--') this.paths.push(...rest.splice(0))
      else if (!/^-./.test(word)) this.operands.push(word)
      else if (/^-\d+$/.test(word)) this.#options.push(['-n', word.slice(1)])
      else if (word.startsWith('--'))
        this.#options.push([name, value ?? (valued.includes(name) ? rest.shift() : undefined)])
      else this.#addLetters(word.slice(1), valued, rest)
    }
  }

  has(...names: string[]): boolean {
    return this.#options.some(([name]) => names.includes(name))
  }

  value(...names: string[]): string | undefined {
    return this.#options.find(([name]) => names.includes(name))?.[1]
  }

  /** What a table has for each option, in the order that they were given. */
  inOrder(table: Readonly<Record<string, string>>): string[] {
    return this.#options.flatMap(([name]) => lookUp(table, name) ?? [])
  }

  #addLetters(letters: string, valued: readonly string[], rest: string[]): void {
    for (const [index, letter] of [...letters].entries()) {
      const takesValue = valued.includes(`-${letter}`)
      this.#options.push([`-${letter}`, takesValue ? letters.slice(index + 1) || rest.shift() : undefined])
      if (takesValue) return
    }
  }
}

/** Text is the output of a run that succeeds. Nothing means that this use of the program is not known. */
export type Answer = ProcessReply | string | undefined

export const lines = (list: readonly string[], end = '\n'): string => list.map(line => `${line}${end}`).join('')

export const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))

export const failure = (message: string, exitCode = 1): ProcessReply => ({
  stderr: message && `${message}\n`,
  exitCode,
})

/** A table's own entry, so that a program named `constructor` is unknown. */
export const lookUp = <T>(table: Readonly<Record<string, T>>, name = ''): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined
