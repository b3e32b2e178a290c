import chalk from 'chalk'

/** Filled by `loadInk`, which must be awaited before a tree is painted. */
export const ink = {} as typeof import('./ink-parts.ts')

export async function loadInk(): Promise<void> {
  Object.assign(ink, await import('./ink-parts.ts'))
  ink.chalk.level = chalk.level
}

/** For output that is not this process's terminal, and has every colour whatever that has. */
export function useFullColor(): void {
  chalk.level = 3
  if (ink.chalk) ink.chalk.level = 3
}
