type Ink = Pick<typeof import('ink'), 'Box' | 'Text' | 'renderToString'> & Pick<typeof import('react'), 'createElement'>

/** Filled by `loadInk`, which must be awaited before a tree is painted. */
export const ink = {} as Ink

let loading: Promise<void> | undefined

export function loadInk(): Promise<void> {
  loading ??= load()
  return loading
}

// React picks its build from NODE_ENV as it loads. The development build is several times slower and keeps a record of
// every render. The variable is put back, because mods and their processes inherit it.
async function load(): Promise<void> {
  const { NODE_ENV } = process.env
  process.env.NODE_ENV = 'production'
  try {
    const [{ Box, Text, renderToString }, { createElement }] = await Promise.all([import('ink'), import('react')])
    Object.assign(ink, { Box, Text, renderToString, createElement })
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV
    else process.env.NODE_ENV = NODE_ENV
  }
}
