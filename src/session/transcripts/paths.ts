import path from 'node:path'
import type { World } from '../../worlds/world.ts'

/** A file system takes 255 bytes in a name. */
const MAX_NAME = 200

const checksum = (text: string): string =>
  [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0).toString(36)

/** Two working folders can share one: `a-b` and `a/b`. */
export function projectName(cwd: string): string {
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-')
  return name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}-${checksum(cwd)}` : name
}

/** Where the transcripts of sessions that started in `cwd` are. */
export const projectFolder = ({ transcripts }: World, cwd: string): string =>
  path.join(transcripts.folder, projectName(cwd))

export function transcriptFile(folder: string, sessionId: string, agentId?: string): string {
  return agentId === undefined
    ? path.join(folder, `${sessionId}.jsonl`)
    : path.join(folder, sessionId, 'subagents', `agent-${agentId}.jsonl`)
}

/** An id becomes a file's name, so nothing but a UUID will do. */
export const isSessionId = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)
