// An image that the API refuses would stay in the conversation, and fail every later request.
import type { ApiContentBlock } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import type { World } from '../../worlds/world.ts'
import { textBlock } from '../conversation/history.ts'

/** As `Read` gives it. */
export interface Image {
  readonly base64: string
  /** The media type. */
  readonly type: string
  readonly originalSize: number
  readonly dimensions: Readonly<Record<`${'original' | 'display'}${'Width' | 'Height'}`, number>>
}

export async function imageOf(world: World, given: Uint8Array, name: string): Promise<Image> {
  try {
    const { bytes, format, size, originalSize } = await world.fitImage(given)
    return {
      base64: Buffer.from(bytes).toString('base64'),
      type: `image/${format}`,
      originalSize: given.length,
      dimensions: {
        ...{ originalWidth: originalSize.width, originalHeight: originalSize.height },
        ...{ displayWidth: size.width, displayHeight: size.height },
      },
    }
  } catch (error) {
    throw new Error(`${name} is not a readable PNG, JPEG, GIF or WebP image: ${messageOf(error)}`)
  }
}

export const imageBlock = ({ type, base64 }: Image): ApiContentBlock => ({
  type: 'image',
  source: { type: 'base64', media_type: type, data: base64 },
})

/** A tool's result, with each image fitted or else explained. A mod may spell one as the API or as MCP does. */
export function withFittedImages(world: World, content: readonly ApiContentBlock[]): Promise<ApiContentBlock[]> {
  const fitted = (block: ApiContentBlock): ApiContentBlock | Promise<ApiContentBlock> => {
    const data = Object(block.source).data ?? block.data
    if (block.type !== 'image' || typeof data !== 'string') return block
    const explain = (error: unknown): ApiContentBlock => textBlock(messageOf(error))
    return imageOf(world, Buffer.from(data, 'base64'), 'What the tool gave').then(imageBlock, explain)
  }
  return Promise.all(content.map(fitted))
}
