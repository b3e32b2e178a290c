// `@path`, in a prompt or an instruction file.
import path from 'node:path'

/** A path in quotes may hold spaces. A bare one ends before the sentence's punctuation. */
const AT_PATH = /(?<=^|\s)@(?:"([^"\n]+)"|((?:\\ |\S)*[\p{L}\p{M}\p{N}_/]))/gu

export const atPathsIn = (text: string): string[] => [
  ...new Set([...text.matchAll(AT_PATH)].map(([, quoted, bare = '']) => quoted ?? bare.replaceAll('\\ ', ' '))),
]

export const resolveNamedPath = (name: string, folder: string, home: string): string =>
  name.startsWith('~/') ? path.join(home, name.slice(2)) : path.resolve(folder, name)
