// React picks its build from NODE_ENV as it loads. The development build is several times slower and keeps a record of
// every render. The variable is put back, because mods and their processes inherit it.
const { NODE_ENV } = process.env
process.env.NODE_ENV = 'production'
const [ink, react] = await Promise.all([import('ink'), import('react')]).finally(() => {
  if (NODE_ENV === undefined) delete process.env.NODE_ENV
  else process.env.NODE_ENV = NODE_ENV
})

export const { Box, Text, renderToString } = ink
export const { createElement } = react
