import type { Writable } from 'node:stream'

/** Node keeps whatever a pipe's reader has not taken yet, without limit. */
export const MAX_BACKLOG = 8 * 2 ** 20

/** A stream of lines whose reader may fall behind. */
export class Outlet {
  #dropped = 0

  constructor(
    private readonly stream: Writable,
    private readonly describeGap: (text: string) => string,
  ) {}

  /** For what must arrive. */
  write(line: string): void {
    this.stream.write(`${line}\n`)
  }

  /** For what mods can make without end. It is dropped, and counted, while the reader is far behind. */
  offer(line: string): void {
    if (this.#dropped === 0 && !this.#isBehind) this.write(line)
    else if (this.#dropped++ === 0) this.stream.write('', () => this.#reportGap())
  }

  /** Resolves once there is room for more. */
  async room(): Promise<void> {
    if (this.#isBehind) await flushed(this.stream)
  }

  get #isBehind(): boolean {
    return this.stream.writableLength > MAX_BACKLOG
  }

  #reportGap(): void {
    this.write(this.describeGap(`tickover: ${this.#dropped} lines were dropped while nobody read this output`))
    this.#dropped = 0
  }
}

const flushed = (stream: Writable): Promise<unknown> => new Promise(resolve => stream.write('', resolve))

/** `process.exit` drops what a pipe has not taken yet. */
export const outputFlushed = (): Promise<unknown> => Promise.all([flushed(process.stdout), flushed(process.stderr)])
