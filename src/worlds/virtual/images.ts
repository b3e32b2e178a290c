import { imageDimensionsFromData } from 'image-dimensions'
import { type FittedImage, IMAGE_FORMATS } from '../world.ts'

/** Reads only the header. Scaling runs on other threads, which virtual time would not wait for. */
export function unscaledImage(bytes: Uint8Array): FittedImage {
  const header = imageDimensionsFromData(bytes)
  if (!header || !IMAGE_FORMATS.includes(header.type)) throw new Error('unsupported image format')
  return { bytes, format: header.type, size: header, originalSize: header }
}
