import sharp from 'sharp'
import { expect, test } from 'vitest'
import { imageOf as imageIn } from '../../agent/tools/image.ts'
import { fitImage } from './images.ts'

const imageOf = (bytes, name) => imageIn({ fitImage }, bytes, name)

const picture = (format, width, height, more) =>
  sharp({ create: { width, height, channels: 3, background: 'red', ...more } })
    .toFormat(format)
    .toBuffer()

test('a small image goes as it is, under the type of its bytes', async () => {
  const bytes = await picture('png', 5, 5)
  expect(await imageOf(bytes, 'a.jpg')).toMatchObject({ type: 'image/png', base64: bytes.toString('base64') })
})

test.each([
  ['png', 100, 9000, { format: 'png', width: 22, height: 2000 }],
  ['jpeg', 3000, 3000, { format: 'jpeg', width: 1932, height: 1932 }],
  ['gif', 2500, 100, { format: 'png', width: 2000, height: 80 }],
])('a %s of %i x %i is scaled down', async (format, width, height, expected) => {
  const { base64, type, dimensions } = await imageOf(await picture(format, width, height), 'a.png')
  expect(await sharp(Buffer.from(base64, 'base64')).metadata()).toMatchObject(expected)
  expect([type, dimensions.displayWidth]).toEqual([`image/${expected.format}`, expected.width])
})

test('a heavy image becomes a lighter JPEG', async () => {
  const noise = { type: 'gaussian', mean: 128, sigma: 60 }
  const { base64, type } = await imageOf(await picture('png', 600, 600, { noise }), 'a.png')
  expect(type).toBe('image/jpeg')
  expect(Buffer.from(base64, 'base64').length).toBeLessThan(512_000)
})

test('what is no image, or only the start of one, is refused', async () => {
  const whole = await picture('png', 500, 500)
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')
  for (const bytes of [Buffer.alloc(0), Buffer.from('<html>'), svg, whole.subarray(0, whole.length / 2)])
    await expect(imageOf(bytes, 'a.png')).rejects.toThrow('a.png is not a readable')
})
