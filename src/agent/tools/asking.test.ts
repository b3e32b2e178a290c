import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { PermissionHost } from '../../headless/permission-host.ts'

const options = ['A', 'B'].map(label => ({ label, description: `About ${label}` }))
const questions = ['One?', 'Two?'].map(question => ({ question, header: 'H', options }))
const asking = { tool: 'AskUserQuestion', input: { questions, answers: { 'One?': 'made up' } } }
const write = file_path => ({ tool: 'Write', input: { file_path, content: 'new' } })

test.each([
  [question => question.answer('B'), 'The person answered "One?" with "B".\nThe person answered "Two?" with "B".'],
  [question => question.dismiss(), 'The person chose not to answer.'],
])("the person gets the model's questions in turn, in any mode", async (act, text) => {
  const agent = { permissionMode: 'bypassPermissions' }
  const { session, say, resultIn } = await openAgent([], { surface: 'terminal', agent, replies: [asking] })
  session.screen.listen(() => session.screen.question && act(session.screen.question))
  await say('go')
  expect(resultIn(1).content).toBe(text)
})

test.each([
  [{ subtype: 'success', response: { behavior: 'allow', updatedInput: write('b').input } }, /^Created .*b$/],
  [{ subtype: 'success', response: { behavior: 'deny', message: 'Not now' } }, /^Not now$/],
  [{ subtype: 'success', response: {} }, /did not allow/],
  [undefined, /input has ended/],
])('the host answers %j', async (response, text) => {
  const { session, say, resultIn } = await openAgent([], {
    agent: { permissionPromptTool: 'stdio' },
    replies: [write('a')],
  })
  const host = new PermissionHost(({ request_id }) =>
    response ? host.answer({ request_id, ...response }) : host.close(),
  )
  session.agent.listen(event => host.hear(event))
  await say('go')
  expect(resultIn(1).content).toMatch(text)
})

test('an update that is not one is named, and the others hold', async () => {
  const updatedPermissions = [
    { type: 'addRules' },
    { type: 'addDirectories', directories: ['/far'], destination: 'session' },
  ]
  const decision = JSON.stringify({ behavior: 'allow', updatedPermissions })
  const { say, notices, session } = await openAgent(
    [hooking(`on('classic.PermissionRequest', () => ({ decision: ${decision} }))`)],
    { cwd: folder(), replies: [write('a')] },
  )
  await say('go')
  expect(notices()).toEqual(['{"type":"addRules"} is not a permission update'])
  expect((await session.agent.main.tools.check({ tool: 'Read', input: { file_path: '/far/a' } })).decision).toBe(
    'allow',
  )
})
