// An image that the API refuses would stay in the conversation, and fail every later request.
import type { Sharp } from 'sharp'
import { messageOf } from '../../../api/errors.ts'

export interface Image {
  readonly base64: string
  /** The media type. */
  readonly type: string
  readonly originalSize: number
  readonly dimensions: Readonly<Record<`${'original' | 'display'}${'Width' | 'Height'}`, number>>
}

const FORMATS = ['png', 'jpeg', 'gif', 'webp']
/** The API's limit once a request holds many images. */
const MAX_EDGE = 2000
/** A model sees an image as at most so many squares of `PATCH` pixels. */
const MAX_PATCHES = 4784
const PATCH = 28
/** Every later request carries the image again, and a request's size is limited. */
const MAX_BYTES = 500 * 1024
const JPEG_QUALITIES = [80, 60, 40, 20, 5]

function fittedSize(width: number, height: number): { width: number; height: number } {
  const longest = Math.max(width, height)
  for (let edge = Math.min(longest, MAX_EDGE); ; edge--) {
    const scaled = (length: number): number => Math.max(1, Math.round((length * edge) / longest))
    const size = { width: scaled(width), height: scaled(height) }
    if (Math.ceil(size.width / PATCH) * Math.ceil(size.height / PATCH) <= MAX_PATCHES) return size
  }
}

async function compressed(image: Sharp): Promise<Buffer> {
  let data = Buffer.alloc(0) as Buffer
  for (const quality of JPEG_QUALITIES) {
    data = await image.flatten({ background: 'white' }).jpeg({ quality }).toBuffer()
    if (data.length <= MAX_BYTES) break
  }
  return data
}

/** The image under the type of its bytes, whatever its name says, and no larger than a model takes. */
export async function imageOf(bytes: Uint8Array, file: string): Promise<Image> {
  const { default: sharp } = await import('sharp')
  try {
    const image = sharp(bytes, { autoOrient: true, failOn: 'error' })
    const { format, autoOrient: original } = await image.metadata()
    if (!FORMATS.includes(format)) throw new Error(`it is ${format}`)
    const size = fittedSize(original.width, original.height)
    const isScaled = size.width < original.width || size.height < original.height
    // Decoded even where the bytes go as they are, since only that shows a file to be cut short.
    let type = isScaled && format === 'gif' ? 'png' : format
    let data: Uint8Array = await image
      .resize({ ...size, fit: 'fill' })
      .toFormat(type)
      .toBuffer()
    if (!isScaled) data = bytes
    if (data.length > MAX_BYTES) [type, data] = ['jpeg', await compressed(image)]
    return {
      base64: Buffer.from(data).toString('base64'),
      type: `image/${type}`,
      originalSize: bytes.length,
      dimensions: {
        ...{ originalWidth: original.width, originalHeight: original.height },
        ...{ displayWidth: size.width, displayHeight: size.height },
      },
    }
  } catch (error) {
    throw new Error(`${file} is not a readable PNG, JPEG, GIF or WebP image: ${messageOf(error)}`)
  }
}
