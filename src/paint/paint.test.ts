import chalk from 'chalk'
import { expect, test } from 'vitest'
import { loadPainter } from './index.ts'
import { clean, widthOf, wrap } from './lines.ts'
import { Theme } from './theme.ts'
import { paintTree } from './tree.ts'

const paintToText = await loadPainter()

const make =
  type =>
  (props, ...children) => ({ type, props, ...(children.length > 0 && { children }) })
const [Box, Text, Button, Markdown] = ['Box', 'Text', 'Button', 'Markdown'].map(make)
const lines = (tree, columns = 20) => paintToText(tree, { columns }).split('\n')
const bar = width =>
  Box({ width: '100%', height: 1, backgroundColor: 'subtle' }, Box({ width, height: 1, backgroundColor: 'suggestion' }))
const raster = words => Buffer.from(Uint32Array.from(words).buffer).toString('base64')

test.each([
  ['a row', Box({ gap: 'md' }, '1', ' of ', '2', Text({}, 'a', Text({ bold: true }, 'b'))), ['1 of 2  ab']],
  ['an unknown border', Box({ borderStyle: 'wavy', width: 5 }, 'x'), ['┌───┐', '│x  │', '└───┘']],
  ['an offset', Box({}, 'abc', Box({ position: 'absolute', right: 0 }, 'z')), [`abc${' '.repeat(16)}z`]],
  ['a bar', Box({ width: 10 }, bar('30%')), ['███░░░░░░░']],
  ['an empty bar', Box({ width: 4 }, bar('0%')), ['░░░░']],
  ['a full bar', bar('100%'), ['█'.repeat(20)]],
  ['a cut text', Text({ wrap: 'truncate-start' }, `${'x'.repeat(30)}end`), [`…${'x'.repeat(16)}end`]],
  ['maxLines', Box({ width: 8 }, Text({ maxLines: 2 }, 'one two three four five')), ['one two', 'three…']],
  [
    'buttons',
    Box({ gap: 1 }, Button({ label: 'Go', hotkey: 'g' }), Button({ label: 'Show', hotkey: '1', plain: true })),
    ['[ Go ] 1: Show'],
  ],
  ['an input', make('Input')({ label: 'Name', placeholder: 'who?' }), ['Name › who?']],
  ['a select', make('Select')({ value: 'b', options: [{ value: 'a' }, { value: 'b', label: 'Bee' }] }), ['Bee ▾']],
  ['a link', make('Link')({ href: 'https://a.b', label: 'docs' }), ['docs (https://a.b)']],
  ['code', make('Code')({ source: 'a\n\tb\n', startLine: 9 }), [' 9 │ a', '10 │     b']],
  ['a raster', make('Raster')({ columns: 1, rows: 2, cells: raster([0x2588, 1, 2, 65, 1 << 24, 0]) }), ['█', 'A']],
  ['control sequences', Text({}, '\x1b[2Ja\x07\r\nb'), ['\\x1b[2Ja\\x07', 'b']],
  ['what the engine would draw', { type: 'engine', ref: 1 }, ['']],
])('paints %s', (_, tree, expected) => {
  expect(lines(tree)).toEqual(expected)
})

test('lays Markdown out for the width that it is given', () => {
  const text = '# Plan\r\n\r\n- [x] one two three four\n- b &amp; `c`\n  1. d\n\n> q\n\n| k | n |\n|-|-:|\n| a | 10 |'
  expect(lines(Box({ paddingLeft: 2, width: 16 }, Markdown({ text })), 40).map(line => line.slice(2))).toEqual([
    ...['Plan', '', '☑ one two', '  three four', '• b & `c`', '  1. d', ''],
    ...['│ q', '', 'k │  n', '──┼───', 'a │ 10'],
  ])
})

test('keeps a border straight around wide and combining characters', () => {
  const painted = lines(Box({ borderStyle: 'round' }, Text({}, '日本語 cafe\u0301 👩‍👩‍👧 '.repeat(3))), 13)
  expect(new Set(painted.map(line => widthOf(line)))).toEqual(new Set([13]))
})

test('cuts a tree that is absurdly large', () => {
  const painted = lines(Box({ flexDirection: 'column' }, ...Array(50).fill(Box({ height: 9999, width: 9999 }, 'x'))))
  expect(painted).toHaveLength(2000)
})

test('breaks a very long line, and says how much of a huge text is left out', () => {
  const cleaned = clean(`${'é'.repeat(1500)} ${'word '.repeat(200_000)}`).split('\n')
  expect(cleaned.slice(0, 2).map(line => line.length)).toEqual([1000, 1001])
  expect(cleaned.at(-1)).toBe('… 901501 more characters')
})

test('a wrapped line goes on under its last column', () => {
  expect(wrap('/go  one two three', 12)).toEqual(['/go  one two', '     three'])
})

test('says where a control is, and colours only with a colour that it knows', () => {
  chalk.level = 3
  const button = Button({ label: 'Go' })
  const texts = ['success', 'rgb(1, 2, 3)', 'level'].map(color => Text({ color }, 'x'))
  const tree = Box({ padding: 1 }, ...texts, button)
  const paint = hasColor => paintTree(tree, { columns: 20, theme: new Theme(hasColor) })
  expect(paint(true).areas.get(button)).toEqual({ left: 4, top: 1, width: 6, height: 1 })
  expect(paint(true).lines[1]).toBe(' \x1b[32mx\x1b[38;2;1;2;3mx\x1b[39mx[ Go ]')
  expect(paint(false).lines[1]).toBe(' xxx[ Go ]')
})
