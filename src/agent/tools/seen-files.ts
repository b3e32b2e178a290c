import { createHash } from 'node:crypto'

const digestOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('base64')

/** The files that one conversation's model has read or written, so that it cannot undo a change it never saw. */
export class SeenFiles {
  readonly #digests = new Map<string, string>()

  /** `mayEditUnread` says whether the model may change a file without reading it first. */
  constructor(private readonly mayEditUnread: (file: string) => Promise<boolean>) {}

  note(file: string, bytes: Uint8Array): void {
    this.#digests.set(file, digestOf(bytes))
  }

  isCurrent(file: string, bytes: Uint8Array): boolean {
    return this.#digests.get(file) === digestOf(bytes)
  }

  /** Throws where the change must wait for a Read. A `text` edit names what it replaces, so it loses nothing else. */
  async check(file: string, bytes: Uint8Array, change: 'whole' | 'text' | 'cell'): Promise<void> {
    if (bytes.length === 0 || this.isCurrent(file, bytes)) return
    const isUnread = !this.#digests.has(file)
    const isLossless = change === 'text' || (change === 'whole' && isUnread)
    if (isLossless && (await this.mayEditUnread(file))) return
    throw new Error(`${file} ${isUnread ? 'has not been read' : 'has changed since it was read'}. Read it first.`)
  }
}
