// The live/ cases: headless sessions, driven step by step against the stub.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

import { expect } from './match.mjs'
import { Stub } from './stub.mjs'

const WAIT_MS = 20_000
const STREAM_JSON = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']

function parseOrKeep(text) {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    if (typeof content === 'string') fs.writeFileSync(file, content)
    else if (content.symlink) fs.symlinkSync(content.symlink, file)
    else if (content.hex) fs.writeFileSync(file, Buffer.from(content.hex, 'hex'))
    else fs.writeFileSync(file, Buffer.alloc(content.size, 'x'))
  }
}

class Live {
  #session

  constructor(sandbox, spec, stub) {
    this.sandbox = sandbox
    this.stub = stub
    const configs = Object.entries(spec.options ?? {}).map(([name, options]) => [name, { options }])
    this.args = [
      ...spec.mods.flatMap(mod => ['--plugin-dir', sandbox.folderOf(mod)]),
      ...(spec.options ? ['--settings', JSON.stringify({ pluginConfigs: Object.fromEntries(configs) })] : []),
      ...(spec.args ?? []),
    ]
  }

  /** The stream-json session, started by the first step that needs it. */
  get session() {
    this.#session ??= this.sandbox.start([...STREAM_JSON, ...this.args])
    return this.#session
  }

  get results() {
    const lines = (this.#session?.stdout ?? '').split('\n').slice(0, -1)
    return lines.map(parseOrKeep).filter(line => line?.type === 'result')
  }

  /** A file of the working folder: parsed when named *.json, undefined when missing. */
  read(name) {
    const file = path.join(this.sandbox.work, name)
    if (!fs.existsSync(file)) return undefined
    const text = fs.readFileSync(file, 'utf8')
    return name.endsWith('.json') ? parseOrKeep(text) : text
  }

  check({ files = {}, ...lists }) {
    for (const [name, pattern] of Object.entries(files)) expect(this.read(name), pattern, name)
    expect({ results: this.results, requests: this.stub.requests }, lists, 'session')
  }

  /** Waits for `check` to hold, giving up at once when the session has exited. */
  wait(check) {
    return this.sandbox.eventually(WAIT_MS, () => {
      try {
        return check()
      } catch (error) {
        if (this.#session?.exit === undefined) throw error
        const reason = `the session exited ${this.#session.exit} ${this.#session.stderr.slice(-200)}`
        throw Object.assign(new Error(`${error.message}; ${reason}`), { isFinal: true })
      }
    })
  }

  post(content) {
    const line = { type: 'user', message: { role: 'user', content } }
    this.session.process.stdin.write(`${JSON.stringify(line)}\n`)
  }

  async send(text) {
    const index = this.results.length
    this.post(text)
    await this.wait(() => expect(this.results.length, { $min: index + 1 }, 'result lines'))
    return this.results[index]
  }

  /** Leaves what the session printed, asked and wrote in the trace. */
  describe() {
    const cut = (_key, value) => (typeof value === 'string' && value.length > 400 ? `...${value.slice(-400)}` : value)
    const requests = this.stub.requests.map(({ body, schemas, ...rest }) => `request ${JSON.stringify(rest, cut)}`)
    const results = this.results.map(
      ({ subtype, is_error, result }) => `result ${JSON.stringify({ subtype, is_error, result })}`,
    )
    const files = fs
      .readdirSync(this.sandbox.work)
      .filter(name => name.endsWith('.json'))
      .map(name => `${name} ${JSON.stringify(this.read(name), cut)}`)
    this.sandbox.trace.push(...results, ...requests, ...files)
  }
}

/** A step's first key names its action. */
const STEPS = {
  async print(live, { print, exit = 0, stdout }) {
    const child = await live.sandbox.run(['-p', print, ...live.args])
    if (child.exit !== exit) throw new Error(`exited ${child.exit}, expected ${exit}: ${child.stderr.slice(-300)}`)
    if (stdout !== undefined) expect(child.stdout.trim(), stdout, 'stdout')
  },
  async send(live, { send, result }) {
    const line = await live.send(send)
    if (result !== undefined) expect(line.result, result, 'result')
  },
  async close(live, { close: exit }) {
    live.session.process.stdin.end()
    expect(await live.session.done, exit, 'exit status')
  },
  open: live => live.session,
  post: (live, { post }) => live.post(post),
  wait: (live, { wait }) => live.wait(() => live.check(wait)),
  expect: (live, step) => live.check(step.expect),
  write: (live, { write }) => writeFiles(live.sandbox.work, write),
  release: (live, { release }) => live.stub.release(release),
  sleep: (_live, step) => sleep(step.sleep),
  edit(live, { edit, replace, with: replacement }) {
    const file = path.join(live.sandbox.caseDir, edit)
    const source = fs.readFileSync(file, 'utf8')
    expect(source, { $contains: replace }, edit)
    fs.writeFileSync(
      file,
      source.replace(replace, () => replacement),
    )
  },
}

export async function runLive(sandbox, written) {
  const spec = JSON.parse(JSON.stringify(written).replaceAll('{{work}}', sandbox.work))
  const stub = new Stub(spec.replies ?? [])
  sandbox.onDispose(() => stub.close())
  Object.assign(sandbox.env, spec.env, { ANTHROPIC_BASE_URL: await stub.listen() })
  writeFiles(sandbox.work, spec.files ?? {})

  const live = new Live(sandbox, spec, stub)
  try {
    for (const [index, step] of spec.steps.entries()) {
      const [action] = Object.keys(step)
      sandbox.doing = `step ${index + 1}, ${action}`
      if (!Object.hasOwn(STEPS, action)) throw new Error('no such action')
      await STEPS[action](live, step)
    }
  } catch (error) {
    throw new Error(`${sandbox.doing}: ${error.message}`)
  } finally {
    live.describe()
  }
}
