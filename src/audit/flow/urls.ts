// A `URL` is followed as its text.
import { type Constant, isKnown, OPTION, UNKNOWN } from './values.ts'

/** Setting one of these sends a request somewhere else. */
export const ADDRESS_PARTS = /^(href|host|hostname|pathname)$/

/** `new URL(reference, base)`, where either may have gaps. */
export function resolveUrl(reference: Constant, base: Constant): string {
  const [relative, from] = [String(reference), String(base)]
  if (/^\w+:/.test(relative) || relative.startsWith(UNKNOWN) || relative.startsWith(OPTION)) return relative
  if (!URL.canParse(relative, from)) {
    const origin = /^(\w+:\/\/)?[^/]*/.exec(from)?.[0]
    return relative.startsWith('/') ? `${origin}${relative}` : `${from.replace(/\/$/, '')}/${relative}`
  }
  const { href } = new URL(relative, from)
  return [UNKNOWN, OPTION].reduce((text, gap) => text.replaceAll(encodeURIComponent(gap), gap), href)
}

/** A property of a text that may be a URL. */
export function partOfUrl(text: Constant, key: unknown): Constant {
  if (text === OPTION || key === 'href') return text
  if (!isKnown(text) || !URL.canParse(String(text))) return UNKNOWN
  const url = new URL(String(text))
  // A file's path is kept whole, so that it is still seen to be in the plugin.
  if (key === 'pathname') return url.protocol === 'file:' ? url.href : url.pathname
  return key === 'origin' || key === 'host' || key === 'hostname' ? url[key] : UNKNOWN
}
