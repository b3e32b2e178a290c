import { isUtf8 } from 'node:buffer'
import vm from 'node:vm'
import { elapsedMs } from '../base/stand-ins.ts'
import type { HostFunctions, PolyfillName } from './guest/globals/host.ts'
import disposal from './guest/globals/polyfills/disposal.ts?polyfill'
import durationFormat from './guest/globals/polyfills/duration-format.ts?polyfill'
import float16 from './guest/globals/polyfills/float16.ts?polyfill'
import iterators from './guest/globals/polyfills/iterators.ts?polyfill'
import language from './guest/globals/polyfills/language.ts?polyfill'
import temporal from './guest/globals/polyfills/temporal.ts?polyfill'

const POLYFILLS: Record<PolyfillName, () => string> = {
  disposal,
  durationFormat,
  float16,
  iterators,
  language,
  temporal,
}

// Loading node:crypto takes longer than making a realm, and few mods need it.
const crypto = () => process.getBuiltinModule('node:crypto')

function partsOf(url: URL): string {
  const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } = url
  return JSON.stringify({ href, origin, protocol, username, password, host, hostname, port, pathname, search, hash })
}

const stateless: Omit<HostFunctions, 'compilePolyfill'> = {
  parseUrl: (input, base) => (URL.canParse(input, base) ? partsOf(new URL(input, base)) : undefined),
  changeUrl: (href, part, value) => partsOf(Object.assign(new URL(href), { [part]: value })),
  parseQuery: query => JSON.stringify([...new URLSearchParams(query)]),
  formatQuery: pairs => new URLSearchParams(JSON.parse(pairs)).toString(),
  encodeUtf8: text => Buffer.from(text).toString('latin1'),
  decodeUtf8(binary, isStrict) {
    const bytes = Buffer.from(binary, 'latin1')
    return isStrict && !isUtf8(bytes) ? undefined : bytes.toString()
  },
  encodeBase64: binary => unlessInvalid(btoa, binary),
  decodeBase64: text => unlessInvalid(atob, text),
  randomBytes: count => crypto().randomBytes(count).toString('latin1'),
  digest: (algorithm, binary) => crypto().createHash(algorithm).update(binary, 'latin1').digest('binary'),
  elapsed: () => elapsedMs(),
}

function unlessInvalid(convert: (text: string) => string, text: string): string | undefined {
  try {
    return convert(text)
  } catch {
    return undefined
  }
}

/** All that a realm may call on the host. Only `installGlobals` may be given it. */
export function hostFunctions(context: vm.Context): HostFunctions {
  return {
    ...stateless,
    // Running a script here would also run the realm's pending microtasks, in the middle of the mod's statement.
    compilePolyfill: name =>
      vm.compileFunction(POLYFILLS[name](), [], {
        parsingContext: context,
        filename: `polyfill:${name}`,
      }) as ReturnType<HostFunctions['compilePolyfill']>,
  }
}
