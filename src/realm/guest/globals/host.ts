import type { Polyfill } from './built-ins.ts'

export type PolyfillName = 'language' | 'iterators' | 'disposal' | 'temporal' | 'float16' | 'durationFormat'

/**
 * Stateless functions from primitives to primitives. Bytes cross as a `binary` string, one character each; lists and
 * records as JSON; `undefined` says that the input was invalid.
 */
export interface HostFunctions {
  parseUrl(input: string, base: string | undefined): string | undefined
  changeUrl(href: string, part: string, value: string): string
  parseQuery(query: string): string
  formatQuery(pairs: string): string
  encodeUtf8(text: string): string
  decodeUtf8(binary: string, isStrict: boolean): string | undefined
  encodeBase64(binary: string): string | undefined
  decodeBase64(text: string): string | undefined
  randomBytes(count: number): string
  digest(algorithm: string, binary: string): string
  elapsed(): number
  /** The one result that is no primitive: a function of the realm itself. */
  compilePolyfill(name: PolyfillName): () => Polyfill
}

export type CallHost = <Name extends keyof HostFunctions>(
  name: Name,
  ...args: Parameters<HostFunctions[Name]>
) => ReturnType<HostFunctions[Name]>

/** Whatever a host function throws is a host object, and its `constructor` leads to Node. None gets past this. */
export function guard(host: HostFunctions): CallHost {
  const { apply } = Reflect
  return (name, ...args) => {
    try {
      return apply(host[name], undefined, args)
    } catch {
      throw new RangeError(`${name} failed: the stack is too deep, or the input too large`)
    }
  }
}
