import sharp from 'sharp'
import { expect, test } from 'vitest'
import { cellsOf } from './cells.ts'
import { pictureOf } from './index.ts'

const svg = (lines, theme = 'dark') => pictureOf(lines, { format: 'svg', theme, columns: 40 })

/** Gives the colour at a point, in cells. */
async function pixelsOf(lines, theme = 'dark') {
  const png = await pictureOf(lines, { format: 'png', theme, columns: 20 })
  const { data, info } = await sharp(png).raw().toBuffer({ resolveWithObject: true })
  return (column, row) => {
    const at = (Math.floor(36 + row * 36) * info.width + Math.floor(36 + column * 18)) * info.channels
    return data.toString('hex', at, at + 3)
  }
}

test('a character takes the columns that the painter gave it', () => {
  const cells = cellsOf('a日\x1b[1;38;2;1;2;3m👩‍💻\x1b[22;48;5;200me\u0301\x1b[0m|')
  expect(cells.map(({ column }) => column)).toEqual([0, 1, 3, 5, 6])
  expect(cells.slice(2).map(({ look }) => look)).toEqual([
    { bold: true, color: '#010203' },
    { bold: false, dim: false, color: '#010203', background: 200 },
    {},
  ])
})

test('blocks and lines meet their neighbours, after wide characters too', async () => {
  const at = await pixelsOf(['日本\x1b[38;5;196m█▀\x1b[39m│', '🟢ab\x1b[38;5;196m█\x1b[39m │'])
  expect([at(4, 0), at(4.99, 0.99), at(4, 1), at(5, 0.49), at(5.99, 0)]).toEqual(Array(5).fill('ff0000'))
  expect([at(3.99, 1.01), at(5.5, 0.5), at(5, 1.5)]).toEqual(Array(3).fill('16181d'))
  expect([at(6.5, 0.99), at(6.5, 1)]).toEqual(['d8dce3', 'd8dce3'])
  expect(at(1, 1.5)).toBe('78b159')
})

test('a light picture has its own background, and inverse swaps the two', async () => {
  const at = await pixelsOf([' \x1b[7m \x1b[27m'], 'light')
  expect([at(0.5, 0.5), at(1.5, 0.5)]).toEqual(['fbfbfa', '24272e'])
})

test('each script has shapes of its own, not the box of a missing character', async () => {
  const shapes = [...(await svg(['aЖ日本한⎿✻⏺⣿\u{10fffd}'])).matchAll(/<g id="g\d+"><path d="(.+?)"/g)]
  expect(new Set(shapes.map(([, path]) => path)).size).toBe(10)
})

test('text stays text', async () => {
  const picture = await svg(['</text><script>a&b</script>\uffff\ud800'])
  expect(picture).toContain('&#60;script&#62;a&#38;b')
  expect(picture).not.toContain('<script')
  expect(await sharp(Buffer.from(picture)).metadata()).toMatchObject({ format: 'svg', width: 396 })
})

test('a screen too tall for a picture is refused', async () => {
  await expect(svg(Array(501).fill('x'))).rejects.toThrow(/501 rows.*--rows/)
})
