import path from 'node:path'
import type { Handlers } from '../kernel/events.ts'

const MAX_GAIN = 4

/** Claude Code too checks a clip and skips it where the terminal has no player, as on Linux and Windows. */
export const AUDIO_HANDLERS = {
  'audio.play': ({ clip, gain = 1 }) => {
    const { asset, url, base64, mime } = { ...clip } as Record<string, unknown>
    const [source, ...others] = [asset, url, base64].filter(given => given !== undefined)
    if (typeof source !== 'string' || others.length > 0) throw new Error('a clip has one of asset, url and base64')
    if (base64 !== undefined && typeof mime !== 'string') throw new Error('a clip in base64 needs its mime type')
    if (asset !== undefined && (path.win32.isAbsolute(source) || source.split(/[\\/]/).includes('..'))) {
      throw new Error(`the asset ${source} is not a path inside the plugin's folder`)
    }
    if (!(gain >= 0 && gain <= MAX_GAIN)) throw new Error(`gain must be from 0 to ${MAX_GAIN}`)
    return undefined
  },
} satisfies Handlers
