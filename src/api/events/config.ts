import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { maybeText, name, only } from './shared.ts'

const configValue = is.either(is.boolean, is.number, is.string, is.strings)

const maybeRecord = is.optional(is.record)
const THEME = {
  backdrop: is.optional(is.objectWith({ scene: is.optional(name) })),
  overrideColorScheme: is.optional(is.oneOf('light', 'dark')),
  ...{ colors: maybeRecord, sound: maybeRecord, style: maybeRecord },
}

const checkTheme: is.Check = e => {
  if (Object.values(e).every(value => value === undefined))
    return `it takes at least one of ${Object.keys(THEME).join(', ')}`
  if (Object(e.backdrop).image !== undefined)
    return 'a backdrop is a scene, a color, a gradient or a vector, not an image'
  return only(THEME)(e)
}

export const CONFIG = {
  'config.describe': live.event(['unattended'], {
    pinned: ['key'],
    kept: ['provider'],
    input: { label: is.filled, description: maybeText, isHidden: is.boolean },
    result: { label: is.filled, description: maybeText, isHidden: is.boolean },
  }),
  'config.list': live.method([]),
  'config.set': live.event(['unattended', 'gate', 'writes'], {
    params: [['key', 'value']],
    written: 'key',
    args: { key: is.filled, value: configValue },
    pinned: ['key'],
    kept: ['previous', 'provider', 'origin'],
    input: { value: configValue },
    result: { value: configValue },
    refusal: { key: 'deny', isEarly: true },
  }),
  'settings.read': live.method([['source', 'layers', 'key']], {
    args: { key: maybeText, source: is.optional(is.oneOf('user', 'project', 'local', 'flag', 'policy')) },
    kept: ['source'],
    restored: ['layers'],
    result: { value: is.record },
    refusal: { key: 'deny', excludes: 'value' },
  }),
  'theme.clear': live.method([]),
  'theme.set': live.method(['...'], { args: checkTheme }),
} satisfies Rows<'config' | 'settings' | 'theme'>
