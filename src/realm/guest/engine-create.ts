import type { Fields } from '../../api/methods.ts'
import type { Noun, NounTable } from '../protocol.ts'
import { buildDollar, type DollarSetup } from './dollar.ts'
import type { Adapter } from './hooks.ts'
import { expose, type Task } from './tasks.ts'

function provide(provider: string, noun: object): Noun {
  const methods: Noun['methods'] = {}
  for (const [name, method] of Object.entries(noun)) {
    if (typeof method !== 'function') continue
    const handle = expose(function (this: Task, e: unknown) {
      return method.call(noun, e, { signal: this.signal })
    })
    methods[name] = { handle, isStream: method[Symbol.toStringTag] === 'AsyncGeneratorFunction' }
  }
  return { provider, methods }
}

/** To a hook, the result of `engine.create` is a `$`. Between realms it is a table of who added or withheld what. */
export function engineCreateAdapter(setup: DollarSetup): Adapter {
  const { name } = setup.runtime.plugin
  let table: NounTable = {}
  let beneath: Fields | undefined
  return {
    open(result) {
      table = result as NounTable
      beneath = buildDollar(table, setup)
      return beneath
    },
    seal(result) {
      if (!beneath) throw new TypeError('an engine.create hook builds on what `await next(e)` gives')
      if (typeof result !== 'object' || result === null) throw new TypeError('an engine.create hook returns `$`')
      const changed = { ...table }
      for (const noun of Object.keys(beneath)) {
        if (!(noun in result)) changed[noun] = { withheldBy: name, ...table[noun] }
      }
      for (const [noun, value] of Object.entries(result)) {
        if (!(noun in beneath)) changed[noun] = provide(name, Object(value))
        else if (value !== beneath[noun]) throw new TypeError(`$.${noun} exists already: hook its methods instead`)
      }
      return changed
    },
  }
}
