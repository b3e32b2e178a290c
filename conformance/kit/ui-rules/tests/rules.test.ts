import { expect, test } from 'claude-code/testing'

const mount = ($: any, requestId: string, surface = 'terminal', component = 'Pane') =>
  $.ui.mount({ plugin: 'ruler', component, surface, requestId, props: {} })
const drawn = async ($: any, requestId: string, surface?: string) => (await mount($, requestId, surface)).drawn()
const text = async ($: any, requestId: string, surface?: string) =>
  (await (await mount($, requestId, surface)).find({})).text

test('an Image is drawn on every surface, stamped with its plugin', async $ => {
  for (const surface of ['terminal', 'desktop', 'vscode', 'mobile']) {
    expect(await drawn($, 'png', surface)).toEqual({
      type: 'Image',
      props: { key: 'plot', source: { png: expect.any(String) }, columns: 2, rows: 1, alt: 'chart' },
      image: { plugin: 'ruler' },
    })
  }
})
test('an Image takes pixels or a file, and shows no text of its own', async $ => {
  expect([await text($, 'pixels'), await text($, 'file')]).toEqual(['', ''])
})
test("a card's label is its texts and alts, a space apart", async $ => {
  const card = await (await mount($, 'card')).find({ key: 'tile' })
  expect([card.props.label, card.text]).toEqual(['Sales chart', 'Sales chart'])
})
test('hover stands beside the props, and a scope names its plugin', async $ => {
  expect(await drawn($, 'hover')).toEqual({
    type: 'Box',
    props: { key: 'row' },
    hover: { backgroundColor: 'red' },
    children: [{ type: 'Text', hover: { scope: 'pair', bold: true }, children: ['a'], group: { plugin: 'ruler' } }],
    part: { plugin: 'ruler' },
  })
})
test('spacing stays as written, and a null prop goes', async $ => {
  expect((await drawn($, 'spacing')).props).toEqual({ gap: 'sm', margin: -1 })
})
test('an unknown border style is left out', async $ => {
  expect((await drawn($, 'border')).props).toEqual({ borderColor: 'red' })
})
test('a Button ignores a prop that it lacks', async $ => {
  expect((await drawn($, 'extras')).props).toEqual({ key: 'Go', label: 'Go' })
})
test('off the terminal, a Link that is not https is text', async $ => {
  expect((await drawn($, 'link')).type).toBe('Link')
  expect(await drawn($, 'link', 'desktop')).toEqual({ type: 'Text', children: ['site'] })
})
test('a diff that is cut short is plain code', async $ => {
  expect((await drawn($, 'diff')).props.format).toBe('diff')
  expect(Object.keys((await drawn($, 'cut-diff')).props)).toEqual(['source'])
})
test('a Progress with no value stays itself on the terminal, and is text on a desktop', async $ => {
  expect(await drawn($, 'running')).toEqual({ type: 'Progress', props: { label: 'Waiting' } })
  expect((await drawn($, 'running', 'desktop')).type).toBe('Text')
})
test('only a finished task shows 100%', async $ => {
  expect(await text($, 'nearly')).toBe('Copying 99%')
})
test('text is cut after 100,000 characters', async $ => {
  expect(await text($, 'long')).toMatch(/^a{100000}[^a].*10 more/s)
})
test('a tree may be 32 deep', async $ => {
  expect(await text($, 'deep')).toBe('core')
})
test("a tree over a dialog must hold the engine's", async $ => {
  expect(await (await mount($, 'dialog', 'terminal', 'AskUserQuestion')).keepsBeneath()).toBe(true)
  await expect(mount($, 'spacing', 'terminal', 'AskUserQuestion')).rejects.toThrow('AskUserQuestion')
})
test('the status line draws no Button', async $ => {
  await expect(mount($, 'extras', 'terminal', 'StatusLine')).rejects.toThrow('Button')
})

const REFUSED = {
  'not-png': 'png',
  'short-pixels': 'rgba',
  'relative-file': 'absolute',
  'no-columns': 'columns',
  'wide-cell': 'cell 0',
  'loose-hover': 'hover',
  escape: 'control character',
  color: 'color',
  width: 'width',
  'inline-button': 'Button',
  'twin-inputs': '"name"',
  'twin-options': '"xl"',
  'two-scrollers': 'overflowY',
  confined: '"width"',
  'too-deep': '32',
}
for (const [id, mention] of Object.entries(REFUSED)) {
  test(`mount rejects ${id}`, async $ => {
    await expect(mount($, id)).rejects.toThrow(mention)
  })
}

const THROWN = 'hotkey no-label changing-key link-in-button no-options code-children links-without-key no-alt string-tag'
for (const id of THROWN.split(' ')) {
  test(`${id} throws where it is written`, async $ => {
    expect(await text($, id)).toBe('threw')
  })
}
