import path from 'node:path'
import { eastAsianWidth } from 'get-east-asian-width'
import type { Fields } from '../api/methods.ts'

export const CELL_BYTES = 12
/** The highest colour: it stands for the terminal's own. */
export const DEFAULT_COLOR = 0x1000000
const IMAGE_BYTES = 2 * 2 ** 20
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')

function bytesOf(text: unknown): Buffer | undefined {
  if (typeof text !== 'string') return undefined
  const bytes = Buffer.from(text, 'base64')
  // Node reads past what is not base64, which shows in the length.
  return Math.ceil(bytes.length / 3) * 4 === text.length ? bytes : undefined
}

function checkSize(fields: Fields, limits: Record<string, number>): string | undefined {
  const fits = (value: unknown, most: number): boolean =>
    Number.isInteger(value) && (value as number) >= 1 && (value as number) <= most
  const [name, most] = Object.entries(limits).find(([name, most]) => !fits(fields[name], most)) ?? []
  return name && `${name} must be a whole number from 1 to ${most}`
}

const fillsOneCell = (code: number): boolean =>
  (code >= 0x20 && code < 0x7f) ||
  (code <= 0xffff && !/[\p{Cc}\p{Cf}\p{Cs}\p{M}]/u.test(String.fromCharCode(code)) && eastAsianWidth(code) === 1)

export function checkRaster(props: Readonly<Fields>): string | undefined {
  const fault = checkSize(props, { columns: 512, rows: 256 })
  if (fault) return fault
  const bytes = bytesOf(props.cells)
  const length = (props.columns as number) * (props.rows as number) * CELL_BYTES
  if (bytes?.length !== length) return `cells must be ${length} bytes in base64, ${CELL_BYTES} for each cell`
  for (let at = 0; at < length; at += CELL_BYTES) {
    if (!fillsOneCell(bytes.readUInt32LE(at)))
      return `cell ${at / CELL_BYTES} holds no printable character one column wide`
    if (Math.max(bytes.readUInt32LE(at + 4), bytes.readUInt32LE(at + 8)) > DEFAULT_COLOR) {
      return `cell ${at / CELL_BYTES} holds a color that is neither 0xRRGGBB nor 0x1000000`
    }
  }
  return undefined
}

function checkPixels(source: Fields): string | undefined {
  const field = 'png' in source ? 'png' : 'rgba'
  const bytes = bytesOf(source[field])
  if (!bytes || bytes.length > IMAGE_BYTES) return `${field} must be base64, of 2 MiB at most`
  if (field === 'png') return bytes.subarray(0, 8).equals(PNG_SIGNATURE) ? undefined : 'png is not a PNG file'
  const length = (source.width as number) * (source.height as number) * 4
  const fault = checkSize(source, { width: 2048, height: 2048 })
  return fault ?? (bytes.length === length ? undefined : `rgba must be width * height * 4 bytes, which is ${length}`)
}

function checkNamed(source: Fields): string | undefined {
  const { file, shm, format } = source
  if ('shm' in source) {
    if (typeof shm !== 'string' || !/^\/[\w.-]{1,254}$/.test(shm)) return 'shm must be / and then a name'
  } else if (typeof file !== 'string' || !path.isAbsolute(file)) return 'file must be an absolute path'
  else if (format === 'png') return undefined
  if (format !== 'rgb' && format !== 'rgba') return 'format must be "rgb" or "rgba", or "png" for a file'
  return checkSize(source, { width: 4096, height: 4096 })
}

export function checkImage(props: Readonly<Fields>): string | undefined {
  const source: Fields = Object(props.source)
  const holdsPixels = 'png' in source || 'rgba' in source
  if (!holdsPixels && !('file' in source || 'shm' in source)) return 'source needs png, rgba, file or shm'
  const fault = holdsPixels ? checkPixels(source) : checkNamed(source)
  return fault ? `source.${fault}` : checkSize(props, { columns: 255, rows: 255 })
}
