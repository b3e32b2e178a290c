// A host with a screen, a form and a model of its own: node examples/screen.js
import { fileURLToPath } from 'node:url'
import { createEngine, paint } from 'tickover'

let draft = ''
let painting = Promise.resolve()
/** In order, since painting takes a moment. */
function show(title, tree) {
  painting = painting.then(async () => console.log(`[${title}] ${await paint(tree, { columns: 40 })}`))
}
const line = text => ({ type: 'Text', children: [text] })

/** Stands for a real one, such as `request => anthropic.messages.stream(request)`. */
async function* model({ messages }) {
  if (messages.length > 1) return yield* ['Bonjour, ', 'Ada']
  const usage = { input_tokens: 20, output_tokens: 5 }
  yield { type: 'message_start', message: { id: 'm1', role: 'assistant', model: 'mine', content: [], usage } }
  yield {
    type: 'content_block_start',
    index: 0,
    content_block: { type: 'tool_use', id: 't1', name: 'hour', input: {} },
  }
  yield { type: 'content_block_stop', index: 0 }
  yield { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage }
  yield { type: 'message_stop' }
}

const engine = await createEngine({
  mods: [fileURLToPath(new URL('./greeter', import.meta.url))],
  system: 'You greet people.',
  model,
  tools: [{ name: 'hour', description: 'The hour of the day', inputSchema: { type: 'object' }, run: () => 9 }],
  person: {},
  sessionPersistence: false,
  onEvent(event) {
    if (event.kind === 'drawing') show(event.component, event.tree)
    if (event.kind === 'draft') draft = event.text
    if (event.kind === 'tool-result') show('tool', line(`${event.tool} gave ${event.text}`))
    if (event.kind === 'text') show('piece', line(event.text))
  },
})

try {
  await engine.submit('/greet')
  await engine.select('greeter', 'language', 'French')
  await engine.input('greeter', 'name', 'Ada')
  show('draft', line(draft))

  const { text } = await engine.submit(draft)
  show('reply', await engine.draw({ component: 'AssistantMessage', id: 'reply-1', props: { text } }))
  await painting
} finally {
  await engine.dispose()
}
