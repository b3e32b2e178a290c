import * as is from '../checks.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { maybeText } from './shared.ts'

const configValue = is.either(is.boolean, is.number, is.string, is.strings)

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
  'theme.clear': testOnly.method([]),
  'theme.set': testOnly.method(['...']),
} satisfies Rows<'config' | 'settings' | 'theme'>
