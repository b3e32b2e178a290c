const EVERY_EMOJI = String.raw`/^\p{RGI_Emoji}$/v`
const ON_DEMAND = String.raw`{
  test(text) {
    if (text.length === 1 && !/\p{Emoji_Presentation}/u.test(text)) return false
    this.pattern ??= new RegExp('^\\p{RGI_Emoji}$', 'v')
    return this.pattern.test(text)
  },
}`

/** string-width tries each character with a RegExp of every emoji, which takes V8 100 ms to make. Most cannot be one. */
export const stringWidthPlugin = {
  name: 'string-width',
  transform: (code, id) =>
    /[\\/]string-width[\\/]index\.js$/.test(id) ? code.replace(EVERY_EMOJI, () => ON_DEMAND) : null,
}
