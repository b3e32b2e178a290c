// The build makes one file of these and all that they import: see scripts/ink-plugin.js. So Ink paints borders and
// backgrounds with a copy of chalk that is not the painter's.
export { default as chalk } from 'chalk'
export { Box, renderToString, Text, Transform } from 'ink'
export { createElement } from 'react'
