/** See scripts/guest-plugin.js. */
declare module '*?guest' {
  const source: string
  export default source
}
