// Sums up the files in a folder, or those of them that a glob names.
import type { EngineInterface } from 'claude-code'

export const TOO_LARGE = 'over 500 folders or 20,000 entries; name a smaller folder or a narrower glob'
const MOST_FOLDERS = 500
const MOST_ENTRIES = 20_000
const SKIPPED = ['.git', 'node_modules']

export const GLOB = /[*?]|\[.+\]|\{.*,.*\}/

/** Brackets also stand for themselves, as in `app/[id]/*.tsx`. */
function sourceOf(glob: string): string {
  const literal = (text: string) => text.replace(/[^\w/]/g, '\\$&')
  return glob.replace(/\*\*\/|\*\*|\[[^\]/]+\]|\{[^{}]*,[^{}]*\}|[^\w/]/g, token => {
    if (token === '**/') return '(?:.*/)?'
    if (token === '**') return '.*'
    if (token === '*') return '[^/]*'
    if (token === '?') return '[^/]'
    if (token.length === 1) return literal(token)
    if (token.startsWith('{')) return `(?:${token.slice(1, -1).split(',').map(sourceOf).join('|')})`
    return `(?:${literal(token)}|${token.replace('[!', '[^').replace(/(.)-(.)/g, (range, a, b) => (a <= b ? range : a + b))})`
  })
}

function hash(text: string): number {
  let sum = 0x811c9dc5
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193)
  return sum >>> 0
}

/** Links are not followed. All that is in a matching folder counts. */
export async function stampFolder($: EngineInterface, root: string, glob = '**'): Promise<string> {
  const wanted = new RegExp(`^${sourceOf(glob)}(?:/|$)`)
  const parts = glob.split('/')
  const depth = glob.includes('**') ? Infinity : parts.length
  const skipped = SKIPPED.filter(name => !parts.includes(name))
  const folders = ['']
  let [entries, sum] = [0, 0]
  for (const folder of folders) {
    for (const { name, kind, size, mtimeMs } of await $.fs.list(`${root}/${folder}`.replace(/(.)\/$/, '$1'))) {
      if (skipped.includes(name)) continue
      const path = folder + name
      const isWanted = wanted.test(path)
      if (isWanted) sum += hash(kind === 'file' ? `${path}:${size}:${mtimeMs}` : path)
      if (kind === 'dir' && (isWanted || path.split('/').length < depth)) folders.push(`${path}/`)
      if (++entries > MOST_ENTRIES || folders.length > MOST_FOLDERS) return TOO_LARGE
    }
  }
  return `folder:${sum}`
}

export const EMPTY_FOLDER = 'folder:0'
