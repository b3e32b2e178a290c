// A host that runs the starter mod: node examples/host.js
import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { createEngine } from 'tickover'

const engine = await createEngine({
  mods: [fileURLToPath(new URL('../templates/starter-mod', import.meta.url))],
  spend: 'none',
  onEvent: event => console.error(event),
})

try {
  const call = { tool: 'Read', input: { file_path: fileURLToPath(import.meta.url) } }
  await engine.passToolCall(call, input => readFile(input.file_path, 'utf8'))

  const { text } = await engine.submit('/readcount')
  console.log(text)
} finally {
  await engine.dispose()
}
