import { expect, onTestFinished, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'
import { run } from '../../test/support/simulate.ts'
import { loadPainter } from '../paint/index.ts'
import { Display } from '../ui/display.ts'
import { inOrder, scriptedModel } from '../worlds/model-script.ts'
import { Chat } from './chat.ts'

const paint = await loadPainter()
const READ = { tool: 'Read', input: { file_path: 'missing.txt' } }

async function open(hooks, { replies = [{ text: 'Hello.' }], command = 'return 1' } = {}) {
  const prepare = world => {
    world.model = scriptedModel({ name: 'test', clock: world.clock, script: inOrder(replies) })
  }
  const opened = await openSession([commandMod('m', command, { hooks })], { surface: 'terminal', prepare })
  const { session } = opened
  const viewport = { columns: 80, rows: 40, isFullscreen: true }
  const chat = new Chat(session, new Display(session.screen), { viewport, followedRows: 20 })
  onTestFinished(() => chat.dispose())
  const text = async (place = 'transcript') => (await chat.trees(place)).map(tree => paint(tree)).join('\n')
  return { ...opened, chat, text }
}

const rewrite = (component, props) =>
  `on('ui.render', { component: '${component}' }, ($, e, next) => next({ ...e, props: { ...e.props, ${props} } }))`

test('with no hook, a turn has the engine’s look and costs no draw', async () => {
  const { session, text } = await open('', { replies: [READ, { text: 'No **file**.' }] })
  await session.submit('read it')
  await session.submit('/m now')
  expect(await text()).toMatch(
    /❯ read it\n✗ Read\(missing.txt\)\n {2}└ .+\n(.*\n)*● No file.\n✻ Worked for 1s\n❯ \/m now\n {2}└ m: {"value":1}$/,
  )
  expect(session.screen.drawings.mounted.size).toBe(0)
})

test('a hook draws its own tree, rewrites props, or wraps the engine’s look', async () => {
  const { session, text, failures } = await open(`
    on('ui.render', { component: 'TurnDuration' }, ($, e) => $.ui.resolve(e).Text({ children: 'took ' + e.props.durationMs }))
    ${rewrite('UserMessage', 'text: e.props.text.toUpperCase()')}
    on('ui.render', { component: 'AssistantMessage' }, async ($, e, next) => {
      const { Box, Text } = $.ui.resolve(e)
      return <Box gap={1}><Text>before</Text>{await next({ ...e, props: { ...e.props, text: 'Bye.' } })}</Box>
    })`)
  await session.submit('hi')
  expect(await text()).toMatch(/❯ HI\nbefore ● Bye.\ntook 0$/)
  expect(failures()).toEqual([])
})

test('a reply beside a mod’s mark loses no word', async () => {
  const reply =
    'A long reply that goes on for a good while so that it must be wrapped at the edge of the window, surely.'
  const hooks = `on('ui.render', { component: 'AssistantMessage' }, async ($, e, next) => {
    const { Box, Text } = $.ui.resolve(e)
    return <Box gap={1}>{await next(e)}<Text>[AssistantMessage]</Text></Box>
  })`
  const { session, text } = await open(hooks, { replies: [{ text: reply }] })
  await session.submit('hi')
  expect((await text('AssistantMessage')).split(/\s+/)).toEqual(expect.arrayContaining(reply.split(' ')))
})

test('a rewrite of the wrong kind, or of a prop that is read-only, changes nothing', async () => {
  const { session, text } = await open(rewrite('UserMessage', `text: 7, origin: { kind: 'plugin', name: 'other' }`))
  await session.submit('hi')
  expect(await text('UserMessage')).toBe('❯ hi')
})

test.each(['', `on('classic.MessageDisplay', ($, e, next) => next(e))`])(
  'a message’s requestId is the uuid of its stored row %#',
  async other => {
    const hooks = ['UserMessage', 'AssistantMessage'].map(component => rewrite(component, 'text: e.requestId'))
    const { session, text } = await open([...hooks, other].join('\n'))
    await session.submit('hi')
    const [prompt, reply] = session.agent.main.conversation.rows.filter(row => !row.isMeta && row.type !== 'system')
    expect(await text()).toContain(`❯ ${prompt.uuid}\n● ${reply.uuid}`)
  },
)

test('escape codes in a rewrite stay text', async () => {
  const { chat } = await open(rewrite('PromptHint', `tail: '\\x1b[2J'`))
  expect(JSON.stringify(await chat.trees('PromptHint'))).toContain('\\\\x1b[2J')
})

test('a reply’s code blocks come from the text that its hooks passed on', async () => {
  const hooks = `${rewrite('AssistantMessage', `text: e.props.text.replace('one', 'two')`)}
    on('ui.render', { component: 'CodeBlock', props: { language: 'chart' } }, ($, e) =>
      $.ui.resolve(e).Text({ children: 'chart of ' + e.props.source }))`
  const replies = [{ text: 'See:\n```Chart x\none\n```\n```js\nlet a\n```\nand\n```chart\nopen' }]
  const { session, text } = await open(hooks, { replies })
  await session.submit('hi')
  expect(await text('AssistantMessage')).toMatch(/See:\s+chart of two\s+let a\s+and\s+open$/)
})

test.each([
  [false, /^✗ Read ×2$/],
  [true, /^✗ Seen\(missing.txt\)\n {2}└ [^✗]+✗ Seen\(missing.txt\)/],
])('reads fold into a ToolGroup, with isExpanded %s', async (isExpanded, shown) => {
  const hooks = `${rewrite('ToolGroup', `isExpanded: ${isExpanded}`)}\n${rewrite('ToolUse', `tool: 'Seen'`)}`
  const { session, text } = await open(hooks, { replies: [READ, READ, { text: 'Done.' }] })
  await session.submit('hi')
  expect(await text('ToolGroup')).toMatch(shown)
})

test('a placed row stands once, until the conversation is cleared', async () => {
  const hooks = `on('ui.render', { component: 'Placed' }, ($, e) => $.ui.resolve(e).Text({ children: e.props.plugin + e.props.id }))`
  const { session, text, ask } = await open(hooks, { command: `return $.ui.place({ id: 'row' })` })
  expect(await ask('/m')).toEqual({ value: { isPlaced: true, requestId: expect.any(String) } })
  await ask('/m')
  expect(await text('Placed')).toBe('mrow')
  await session.clear()
  expect(await text('Placed')).toBe('')
})

test.each(['UserMessage', 'ToolUse', 'ToolResult', 'AssistantMessage', 'Spinner', 'TurnDuration', 'StatusLine'])(
  'a simulation finds a %s hook that throws',
  async component => {
    const reply = { tools: [{ name: 'Bash', input: { command: 'ls' } }], text: 'Done.' }
    const source = `on('ui.render', { component: '${component}' }, ($, e) => e.props.missing.name)`
    const { findings } = await run(source, { for: '5m', events: [{ at: '1m', prompt: 'go', reply }] })
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("reading 'name'")])
  },
)

test('a simulation reports what a mod drew in a component', async () => {
  const source = `on('ui.render', { component: 'StatusLine' }, ($, e) => $.ui.resolve(e).Text({ children: 'all well' }))`
  const { mods } = await run(source, { for: '1m' })
  expect(mods.probe.drawn).toMatchObject([{ place: 'StatusLine', text: 'all well' }])
})
