import { InputError } from '../base/errors.ts'
import { METHODS, NOUNS } from './methods.ts'

/** The nouns and methods that lists such as `process,fs.write` name. A name that `$` lacks would deny nothing. */
export function checkDenials(lists: readonly string[]): string[] {
  const names = lists
    .flatMap(list => list.split(/[\s,]+/))
    .filter(Boolean)
    .map(name => name.replace(/^\$\.|\.\*$/g, ''))
  const unknown = names.find(name => !NOUNS.includes(name) && !Object.hasOwn(METHODS, name))
  if (!unknown) return names
  throw new InputError(
    `cannot deny "${unknown}", which $ does not have; name a noun or a method, such as process or fs.write`,
  )
}

/** The entry of `--deny` that also stops the programs that the engine starts for a plugin or a settings file. */
export const processDenialIn = (denied: readonly string[]): string | undefined =>
  denied.find(name => /^process(\.run|\.spawn)?$/.test(name))
