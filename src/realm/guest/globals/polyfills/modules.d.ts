/** See scripts/polyfill-plugin.js. */
declare module '*?polyfill' {
  export default function read(): string
}

declare module 'core-js/modules/*'

declare module 'core-js/internals/export.js' {
  const collector: { definitions: [{ target?: string; proto?: boolean }, Record<string, unknown>][] }
  export default collector
}
