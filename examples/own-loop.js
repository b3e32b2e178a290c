// An agent loop of your own, with mods between the model and its tools. It needs ANTHROPIC_API_KEY, and it runs
// whatever command the model asks for that the mod lets through:  node examples/own-loop.js "what is in this folder?"
import { exec } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import Anthropic from '@anthropic-ai/sdk'
import { createEngine } from 'tickover'

const MAX_STEPS = 10
const bash = {
  name: 'Bash',
  description: 'Runs a shell command and gives its output',
  input_schema: { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] },
}

const client = new Anthropic()
const engine = await createEngine({ mods: [fileURLToPath(new URL('no-delete', import.meta.url))], spend: 'none' })

async function runTool({ id, name, input }) {
  const run = async ({ command }, { signal }) => (await promisify(exec)(command, { signal })).stdout
  const outcome = await engine.passToolCall({ tool: name, input, id }, run)
  const content = outcome.isError ? outcome.text : outcome.result
  return { type: 'tool_result', tool_use_id: id, is_error: outcome.isError, content }
}

async function converse(prompt) {
  const passed = await engine.passPrompt(prompt)
  if (passed.drop !== undefined) return `Not sent: ${passed.drop}`
  const messages = [{ role: 'user', content: [passed.text, ...passed.context].join('\n\n') }]
  for (let step = 0; step < MAX_STEPS; step++) {
    const { content } = await client.messages.create({
      model: 'claude-haiku-5-5',
      max_tokens: 1024,
      tools: [bash],
      messages,
    })
    const uses = content.filter(block => block.type === 'tool_use')
    if (uses.length === 0) return content.map(block => block.text ?? '').join('')
    messages.push({ role: 'assistant', content }, { role: 'user', content: await Promise.all(uses.map(runTool)) })
  }
  return `Stopped after ${MAX_STEPS} steps.`
}

try {
  console.log(await converse(process.argv[2] ?? 'What is in this folder?'))
} finally {
  await engine.dispose()
}
