// The files of a commit, in a temporary folder. Git is only asked for objects and never checks anything out, so no hook,
// filter or submodule of the repository has a chance to run.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { InputError, messageOf } from '../base/errors.ts'
import { formatBytes } from '../base/units.ts'
import { Secrets } from '../kernel/secrets.ts'
import { isFile, isFolder, isInside } from '../plugin/files.ts'

const MOST_BYTES = 256 * 2 ** 20
const TRANSPORTS = 'file:git:http:https:ssh'
const LINK = '120000'
/** A git hook that runs tickover has these set for its own repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/

/** A URL, `user@host:path` or a bare repository, with `#BRANCH` or `#TAG` or without. */
export function isGitAddress(argument: string): boolean {
  const [address = ''] = argument.split('#')
  if (isFile(path.join(address, 'HEAD')) && isFolder(path.join(address, 'objects'))) return true
  return !isFolder(argument) && /^[^/\\]{2,}:/.test(address)
}

function git(cwd: string, args: readonly string[], { input = '', transports = '' } = {}): Promise<Buffer> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))
  const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: transports, GIT_TERMINAL_PROMPT: '0' }
  const safely = ['-c', `core.hooksPath=${os.devNull}`, '-c', 'core.fsmonitor=false']
  return new Promise((resolve, reject) => {
    const options = { cwd, env, encoding: 'buffer', maxBuffer: 2 * MOST_BYTES } as const
    const child = execFile('git', [...safely, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const said = /^(?:fatal|error): (.*)/m.exec(String(stderr))?.[1] ?? error.message
      reject(new InputError(error.code === 'ENOENT' ? 'git is not installed' : said))
    })
    child.stdin?.on('error', () => {}).end(input)
  })
}

/** Writes the part of a commit that lies under `repository`, which may be a subfolder. */
async function writeCommit(repository: string, commit: string, root: string): Promise<void> {
  const listing = String(await git(repository, ['ls-tree', '-r', '-l', '-z', commit]))
  const blobs = [...listing.matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g)]
    .filter(([, , type]) => type === 'blob')
    .map(([, mode, , id, size, name = '']) => ({ mode, id, size: Number(size), file: path.resolve(root, name) }))
  const bytes = blobs.reduce((sum, { size }) => sum + size, 0)
  if (bytes > MOST_BYTES) {
    throw new InputError(`its files have ${formatBytes(bytes)}, and the limit is ${formatBytes(MOST_BYTES)}`)
  }
  if (blobs.some(({ file }) => !isInside(root, file))) throw new InputError('it names a file outside its own folder')
  const input = blobs.map(({ id }) => `${id}\n`).join('')
  const contents = await git(repository, ['cat-file', '--batch'], { input })

  // Folders come first and nothing is overwritten, so no file is written through a link.
  for (const dir of [root, ...blobs.map(({ file }) => path.dirname(file))]) fs.mkdirSync(dir, { recursive: true })
  let offset = 0
  for (const { mode, size, file } of blobs) {
    const start = contents.indexOf('\n', offset) + 1
    const content = contents.subarray(start, start + size)
    offset = start + size + 1
    if (mode === LINK) fs.symlinkSync(content, file)
    else fs.writeFileSync(file, content, { flag: 'wx' })
  }
  const leadsOut = (file: string): boolean => fs.existsSync(file) && !isInside(root, fs.realpathSync.native(file))
  for (const { file } of blobs.filter(({ mode, file }) => mode === LINK && leadsOut(file))) fs.unlinkSync(file)
}

/** Owns the temporary folder. */
export class Checkouts {
  #folder: string | undefined
  #count = 0
  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.remove()
    process.kill(process.pid, signal)
  }

  /** The tip of an address, from a shallow clone. An older `revision` needs the history. */
  ofAddress(argument: string, revision?: string): Promise<string> {
    const [address = '', branch] = argument.split(/#(.*)/)
    return this.#explained(`${argument} cannot be fetched${revision ? ` at ${revision}` : ''}`, async () => {
      const clone = `${this.#newPlace()}.git`
      const flags = [...(revision ? [] : ['--depth=1']), ...(branch ? [`--branch=${branch}`] : [])]
      const args = ['clone', '--quiet', '--bare', '--no-local', '--template=', ...flags, '--', address, clone]
      await git('.', args, { transports: TRANSPORTS })
      const name = /([\w.-]+?)(\/?\.git)?\/*$/.exec(address)?.[1] ?? 'repository'
      return this.#write(clone, revision ?? 'HEAD', name)
    })
  }

  /** A folder of a working copy, as it was at a revision. It is empty if the folder was not there yet. */
  ofRevision(dir: string, revision: string): Promise<string> {
    return this.#explained(`${revision} is neither a folder nor a git revision of ${dir}`, () =>
      this.#write(dir, revision, path.basename(path.resolve(dir))),
    )
  }

  /** Plain data whose paths start at `NAME@COMMIT`, since the temporary folder will be gone. */
  renamed<T>(data: T): T {
    if (this.#folder === undefined) return data
    let text = JSON.stringify(data)
    for (let place = 1; place <= this.#count; place++) {
      text = text.replaceAll(JSON.stringify(path.join(this.#folder, `${place}`, path.sep)).slice(1, -1), '')
    }
    return JSON.parse(text)
  }

  remove(): void {
    process.off('SIGINT', this.#onSignal).off('SIGTERM', this.#onSignal)
    if (this.#folder !== undefined) fs.rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 })
  }

  #newPlace(): string {
    if (this.#folder === undefined) {
      this.#folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-audit-')))
      process.on('SIGINT', this.#onSignal).on('SIGTERM', this.#onSignal)
    }
    return path.join(this.#folder, `${++this.#count}`)
  }

  async #write(repository: string, revision: string, name: string): Promise<string> {
    const args = ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`]
    const commit = String(await git(repository, args)).trim()
    const root = path.join(this.#newPlace(), `${name}@${commit.slice(0, 7)}`)
    await writeCommit(repository, commit, root)
    return root
  }

  async #explained(what: string, work: () => Promise<string>): Promise<string> {
    try {
      return await work()
    } catch (error) {
      // An address may hold a password.
      throw new InputError(new Secrets().hide(`${what}: ${messageOf(error)}`))
    }
  }
}
