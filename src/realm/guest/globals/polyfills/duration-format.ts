import { DurationFormat } from '@formatjs/intl-durationformat'

export default { Intl: { DurationFormat } }
