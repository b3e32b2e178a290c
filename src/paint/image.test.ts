import path from 'node:path'
import { PNG } from 'pngjs'
import { expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { allowImageFiles, paintImage } from './image.ts'
import { Theme } from './theme.ts'

const theme = { hasColor: true, style: (text, { color, backgroundColor = '' }) => `${text}${color}${backgroundColor}` }
const paint = source => paintImage({ source, columns: 2, rows: 1, alt: '' }, theme)
// Red and nothing, over blue and green.
const data = Buffer.from('ff0000ff000000000000ffff00ff00ff', 'hex')
const png = PNG.sync.write({ width: 2, height: 2, data })
const PAINTED = ['▀#ff0000#0000ff▄#00ff00']

test('raw pixels and a PNG are painted two to a cell', () => {
  expect(paint({ rgba: data.toString('base64'), width: 2, height: 2 })).toEqual(PAINTED)
  expect(paint({ png: png.toString('base64') })).toEqual(PAINTED)
  expect(paint({ png: png.subarray(0, 40).toString('base64') })).toBeUndefined()
})

test('a file is read only once a terminal allows it', () => {
  const source = { file: path.join(folder({ 'a.png': png }), 'a.png'), format: 'png' }
  expect(paint(source)).toBeUndefined()
  allowImageFiles()
  expect(paint(source)).toEqual(PAINTED)
})

test.each([
  ['hsl(120, 100%, 25%)', '#008000'],
  ['hsl(-60deg 100% 50%)', '#ff00ff'],
  ['hsla(0, 0%, 100%, 0.5)', '#ffffff'],
])('%s is %s', (name, hex) => expect(new Theme(true).color(name)).toBe(hex))
