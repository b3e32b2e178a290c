import fs from 'node:fs'
import path from 'node:path'
import { mayBeShipped } from '../api/shipped-commands.ts'
import { InputError } from '../base/errors.ts'
import { isFolder, writeText } from '../plugin/files.ts'
import { isOfficialName } from '../plugin/validate/fields.ts'
import { layDeclarations } from './declarations.ts'
import { shippedFiles } from './shipped.ts'

/** The name that the template goes by. */
const PLACEHOLDER = 'new-mod'

/** The engine and the test kit answer to these. */
const ENGINE_NAMES = ['engine', 'managed', 'test']

/** The name is the plugin's and its command's, so it keeps to the rules of both. */
function checkName(name: string): void {
  if (name.length > 64 || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    throw new InputError(
      `"${name}" cannot name a mod: use up to 64 lowercase letters, digits and hyphens, like "my-mod"`,
    )
  }
  if (isOfficialName(name)) {
    throw new InputError(`"${name}" reads as one of Anthropic's own plugins: leave out claude, anthropic and cc-plugin`)
  }
  if (ENGINE_NAMES.includes(name) || mayBeShipped(name))
    throw new InputError(`"${name}" is Claude Code's own name; try "my-${name}"`)
}

/**
 * Writes a mod, named after its folder, and returns the paths of its files. Nothing is ever overwritten. Its workflow
 * installs tickover from `source`.
 */
export function scaffold(dir: string, source = ''): string[] {
  const name = path.basename(path.resolve(dir))
  checkName(name)
  const isFree = !fs.existsSync(dir) || (isFolder(dir) && fs.readdirSync(dir).every(entry => entry === '.git'))
  if (!isFree) throw new InputError('this is there already; name a new or empty folder', { file: dir })

  const template = shippedFiles(path.join('templates', PLACEHOLDER))
  try {
    for (const [file, text] of template) {
      writeText(path.join(dir, file), text.replaceAll(PLACEHOLDER, name).replace('TICKOVER_SOURCE', source))
    }
    layDeclarations(dir)
  } catch (error) {
    // Half a mod would not run, and would keep its folder from a second try.
    const made = isFolder(dir) ? fs.readdirSync(dir).filter(entry => entry !== '.git') : []
    for (const entry of made) fs.rmSync(path.join(dir, entry), { recursive: true })
    throw error
  }
  return [...template.keys(), 'tsconfig.json']
}
