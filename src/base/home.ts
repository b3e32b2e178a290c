import os from 'node:os'
import path from 'node:path'

/** tickover's own folder. */
export const homeFolder = ({ TICKOVER_HOME }: Readonly<Record<string, string | undefined>>): string =>
  TICKOVER_HOME ? path.resolve(TICKOVER_HOME) : path.join(os.homedir(), '.tickover')
