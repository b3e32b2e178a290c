import fs from 'node:fs'
import path from 'node:path'

/** Stands in for Istanbul's writer, which cuts a file before it writes and overlooks a short write. */
export class CoverageFiles {
  constructor(
    private readonly dir: string,
    /** By path. */
    readonly contents = new Map<string, string | Uint8Array>(),
  ) {}

  writerForDir(name: string): CoverageFiles {
    return new CoverageFiles(path.join(this.dir, name), this.contents)
  }

  copyFile(source: string, name: string, header = ''): void {
    this.contents.set(path.join(this.dir, name), Buffer.concat([Buffer.from(header), fs.readFileSync(source)]))
  }

  writeFile(name: string): object {
    const file = path.join(this.dir, name)
    const write = (text: string): void => void this.contents.set(file, `${this.contents.get(file)}${text}`)
    this.contents.set(file, '')
    return { write, println: (text: string) => write(`${text}\n`), colorize: (text: string) => text, close() {} }
  }
}
