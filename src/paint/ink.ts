import { createRequire } from 'node:module'
import chalk from 'chalk'

type Ink = Pick<typeof import('ink'), 'Box' | 'Text' | 'Transform' | 'renderToString'> &
  Pick<typeof import('react'), 'createElement'>

/** Filled by `loadInk`, which must be awaited before a tree is painted. */
export const ink = {} as Ink

let loading: Promise<void> | undefined

export function loadInk(): Promise<void> {
  loading ??= load()
  return loading
}

/** For output that is not this process's terminal, and has every colour whatever that has. */
export function useFullColor(): void {
  // Ink paints borders and backgrounds with a chalk of its own.
  const inks: typeof chalk = createRequire(createRequire(import.meta.url).resolve('ink'))('chalk').default
  chalk.level = inks.level = 3
}

// React picks its build from NODE_ENV as it loads. The development build is several times slower and keeps a record of
// every render. The variable is put back, because mods and their processes inherit it.
async function load(): Promise<void> {
  const { NODE_ENV } = process.env
  process.env.NODE_ENV = 'production'
  try {
    const [{ Box, Text, Transform, renderToString }, { createElement }] = await Promise.all([
      import('ink'),
      import('react'),
    ])
    Object.assign(ink, { Box, Text, Transform, renderToString, createElement })
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV
    else process.env.NODE_ENV = NODE_ENV
  }
}
