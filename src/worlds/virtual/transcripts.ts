import type { TranscriptFiles } from '../world.ts'
import type { VirtualFiles } from './files.ts'

/** Transcripts among the world's files, where mods can read them. */
export const virtualTranscripts = (files: VirtualFiles, folder: string): TranscriptFiles => ({
  folder,
  append: (file, line) => files.appendLine(file, line),
  read: file => [files.read(file, 0, Number.POSITIVE_INFINITY)],
  list: dir => (files.isFolder(dir) ? files.list(dir).filter(({ kind }) => kind === 'file') : []),
  branchAt: () => 'HEAD',
})
