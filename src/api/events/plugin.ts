import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { VALUE_OR_DENY } from './shared.ts'

export const PLUGIN = {
  'engine.create': live.event(['unattended', 'indirect'], {}),
  'plugin.register': live.event(['unattended', 'gate', 'indirect'], {
    pinned: ['name', 'tier', 'root'],
    result: { allow: is.oneOf(true) },
    refusal: { key: 'refuse' },
  }),
  'telemetry.log': live.event(['unattended', 'gate', 'nounOnly'], {
    params: ['...'],
    defaults: { to: 'anthropic' },
    args: { to: is.optional(is.oneOf('anthropic', 'collector')), event: is.filled, attributes: is.optional(is.record) },
    kept: ['to'],
    ...VALUE_OR_DENY,
  }),
  'telemetry.mark': live.event(['unattended', 'gate', 'nounOnly'], { params: ['...'], ...VALUE_OR_DENY }),
} satisfies Rows<'engine' | 'plugin' | 'telemetry'>
