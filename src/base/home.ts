import os from 'node:os'
import path from 'node:path'

type Variables = Readonly<Record<string, string | undefined>>

/** tickover's own folder. */
export const homeFolder = ({ TICKOVER_HOME }: Variables): string =>
  TICKOVER_HOME ? path.resolve(TICKOVER_HOME) : path.join(os.homedir(), '.tickover')

/** Claude Code's own folder, which tickover only reads. */
export const configFolder = (env: Variables, cwd: string, home = env.HOME || env.USERPROFILE): string =>
  path.resolve(cwd, env.CLAUDE_CONFIG_DIR || path.join(home || os.homedir(), '.claude'))
