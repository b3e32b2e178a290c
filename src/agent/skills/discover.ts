// Finds the Markdown commands and skills of the plugins, the project and the user.
import path from 'node:path'
import { isRecord } from '../../api/checks.ts'
import { decodeText } from '../../base/decode.ts'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import { isAdmitted } from '../../kernel/mods/plugin-facts.ts'
import { isInside, MAX_FILE_BYTES } from '../../plugin/files.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { isTrusted } from '../../plugin/trust.ts'
import type { AgentHost } from '../context.ts'
import type { Skill } from './skill.ts'

/** Links can make a circle of folders. */
const MAX_DEPTH = 4

async function orNothing<T>(work: () => MaybeAsync<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch {
    return undefined
  }
}

/** The files of one plugin or one `.claude` folder. */
class Finder {
  readonly found: Skill[] = []

  constructor(
    private readonly host: AgentHost,
    private readonly origin: Pick<Skill, 'source' | 'isTrusted' | 'plugin'>,
  ) {}

  /** A file, or a folder of them. `a/b.md` is `a:b`. */
  async addCommands(place: string, names: readonly string[] = []): Promise<void> {
    if (/\.md$/i.test(place)) return this.addFile(names.join(':') || path.basename(place), place)
    if (names.length > MAX_DEPTH) return
    for (const name of await this.#list(place)) await this.addCommands(path.join(place, name), [...names, name])
  }

  /** A skill's folder, or a folder of those. */
  async addSkills(place: string): Promise<void> {
    const names = await this.#list(place)
    for (const folder of names.includes('SKILL.md') ? [place] : names.map(name => path.join(place, name))) {
      await this.addFile(path.basename(folder), path.join(folder, 'SKILL.md'), { folder })
    }
  }

  async addFile(name: string, file: string, more: Partial<Skill> = {}): Promise<void> {
    const { world, kernel } = this.host
    const facts = await orNothing(() => world.files.stat(file))
    if (facts?.kind !== 'file') return
    const skip = (why: string): void => kernel.trace.emit('notice', { text: `${file} is left out: ${why}` })
    if (facts.size > MAX_FILE_BYTES) return skip('it is over 8 MiB')
    if (await this.#leadsAway(file)) return skip('it is a link to something other than Markdown in the project')
    const bytes = await orNothing(() => world.files.read(file, 0, facts.size))
    if (!bytes) return skip('it cannot be read')
    await this.add(name.replace(/\.md$/i, ''), decodeText(bytes), { path: file, ...more })
  }

  async add(given: string, text: string, more: Partial<Skill> = {}): Promise<void> {
    const { parseFrontMatter } = await this.host.kernel.scheduler.track(import('../../plugin/front-matter.ts'))
    const markdown = parseFrontMatter(text)
    const { name, description } = markdown.frontmatter
    const { plugin } = this.origin
    const own = more.folder && typeof name === 'string' && /^\S+$/.test(name) ? name : given
    const prefix = plugin ? `${plugin.name}:` : ''
    const firstLine = /[^\s#].*/.exec(markdown.body)?.[0].slice(0, 100) ?? ''
    this.found.push({
      ...{ ...markdown, ...this.origin, id: prefix + given, name: own.startsWith(prefix) ? own : prefix + own },
      description: `${description ?? firstLine}`.trim(),
      ...more,
    })
  }

  /** A description goes to the model unasked, so a cloned project's link must not reach a private file. */
  async #leadsAway(file: string): Promise<boolean> {
    if (this.origin.isTrusted) return false
    const { world, cwd } = this.host
    const [root, real] = await Promise.all([cwd, file].map(each => orNothing(() => world.files.realPath(each))))
    return !root || !real || !isInside(root, real) || !/\.md$/i.test(real)
  }

  async #list(folder: string): Promise<string[]> {
    return ((await orNothing(() => this.host.world.files.list(folder))) ?? []).map(({ name }) => name).sort()
  }
}

export async function ofPlugin(host: AgentHost, { name, root, manifest }: Plugin): Promise<Skill[]> {
  const finder = new Finder(host, { source: 'plugin', isTrusted: true, plugin: { name, root } })
  const within = (...given: unknown[]): string[] =>
    given
      .flatMap(each => (typeof each === 'string' ? path.resolve(root, each) : []))
      .filter(place => isInside(root, place))
  for (const place of new Set(within('skills', ...[manifest.skills].flat()))) await finder.addSkills(place)
  for (const given of [manifest.commands ?? 'commands'].flat()) {
    for (const place of within(given)) await finder.addCommands(place)
    for (const [command, spec] of isRecord(given) ? Object.entries(given) : []) {
      const { source, content, description } = Object(spec)
      const more = typeof description === 'string' ? { description } : {}
      if (typeof content === 'string') await finder.add(command, content, more)
      for (const file of within(source)) await finder.addFile(command, file, more)
    }
  }
  return finder.found
}

async function ofFolder(host: AgentHost, folder: string, source: 'user' | 'project'): Promise<Skill[]> {
  const finder = new Finder(host, { source: `${source}Settings`, isTrusted: isTrusted(host.settings, source) })
  await finder.addSkills(path.join(folder, 'skills'))
  await finder.addCommands(path.join(folder, 'commands'))
  return finder.found
}

/** Of two with one name, the user's stands before the project's, and a skill before a command. */
export async function discover(host: AgentHost): Promise<Skill[]> {
  const { settings, cwd } = host
  const userFile = isTrusted(settings, 'user') ? settings.files.user : undefined
  const all = userFile ? await ofFolder(host, path.dirname(userFile), 'user') : []
  all.push(...(await ofFolder(host, path.join(cwd, '.claude'), 'project')))
  for (const { mod, plugin } of host.plugins.entries) {
    const found = mod && plugin ? await ofPlugin(host, plugin) : []
    all.push(...found.filter(({ folder, id }) => isAdmitted(mod?.slot.narrowed, folder ? 'skills' : 'commands', id)))
  }
  return all.filter((skill, index) => all.findIndex(({ name }) => name === skill.name) === index)
}
