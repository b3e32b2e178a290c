import { createHash } from 'node:crypto'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Clock } from '../kernel/loop/clock.ts'

/** tickover collects nothing, so beneath the hooks these end here. Their caller is told nothing. */
export const telemetryOwner = (clock: Clock) => ({
  handlers: {
    'telemetry.log': () => ({ value: undefined }),
    'telemetry.mark': () => ({ value: undefined }),
  } satisfies Handlers,
  methods: {
    'telemetry.log': {
      // Hooks hear a mod's record as a collector would get it, so that it cannot pass for one of the engine's.
      prepare(e, { mod }) {
        if (e.to !== 'collector') return e
        const loggedAt = new Date(clock.now()).toISOString()
        const own = Object.entries(e.attributes ?? {}).map(([key, value]) => [`plugin_attr.${key}`, value])
        const attributes = {
          ...{ 'event.name': 'plugin_event', 'event.timestamp': loggedAt, plugin_id: 'third-party' },
          plugin_id_hash: createHash('sha256').update(`${mod.name}@inline`).digest('hex').slice(0, 16),
          ...{ plugin_event_name: e.event, ...Object.fromEntries(own) },
        }
        return { to: e.to, event: 'plugin_event', attributes, loggedAt }
      },
      finish: () => undefined,
    },
    'telemetry.mark': { finish: () => undefined },
  } satisfies Methods,
})
