import type { Sharp } from 'sharp'
import { type FittedImage, IMAGE_FORMATS, type ImageSize } from '../world.ts'

/** The API's limit once a request holds many images. */
const MAX_EDGE = 2000
/** A model sees an image as at most so many squares of `PATCH` pixels. */
const MAX_PATCHES = 4784
const PATCH = 28
/** Every later request carries the image again, and a request's size is limited. */
const MAX_BYTES = 500 * 1024
const JPEG_QUALITIES = [80, 60, 40, 20, 5]

function fittedSize(width: number, height: number): ImageSize {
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

export async function fitImage(given: Uint8Array): Promise<FittedImage> {
  const { default: sharp } = await import('sharp')
  const image = sharp(given, { autoOrient: true, failOn: 'error' })
  const { format: found, autoOrient: originalSize } = await image.metadata()
  if (!IMAGE_FORMATS.includes(found)) throw new Error(`it is ${found}`)
  const size = fittedSize(originalSize.width, originalSize.height)
  const isScaled = size.width < originalSize.width || size.height < originalSize.height
  const format = found === 'gif' ? 'png' : found
  // Decoded even where the bytes go as they are, since only that shows a file to be cut short.
  const scaled = await image
    .resize({ ...size, fit: 'fill' })
    .toFormat(format)
    .toBuffer()
  const fitted = isScaled ? { bytes: scaled, format } : { bytes: given, format: found }
  const light = fitted.bytes.length > MAX_BYTES ? { bytes: await compressed(image), format: 'jpeg' } : fitted
  return { ...light, size, originalSize }
}
