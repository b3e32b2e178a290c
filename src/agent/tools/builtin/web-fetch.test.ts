import { expect, test } from 'vitest'
import { openAgent } from '../../../../test/support/agent.ts'
import { commandMod } from '../../../../test/support/session.ts'
import { VirtualNetwork } from '../../../worlds/virtual/network.ts'

const PAGES = {
  'https://a.test/old': { status: 301, headers: { location: '/new' } },
  'https://a.test/new': { headers: { 'content-type': 'text/html' }, body: '<script>x()</script><p>Café &amp; tea' },
  'https://a.test/away': { status: 302, headers: { location: 'https://b.test/' } },
  'https://a.test/loop': { status: 302, headers: { location: '/loop' } },
}

async function open(dirs, options) {
  const fetched = []
  const answer = ({ url }) => {
    fetched.push(url)
    return PAGES[url] ?? { status: 404 }
  }
  const prepare = world => Object.assign(world, { network: new VirtualNetwork(world.clock, answer) })
  return { ...(await openAgent(dirs, { prepare, ...options })), fetched }
}

async function fetching(url, agent = { allowedTools: ['WebFetch(domain:a.test)'] }) {
  const opened = await open([], { agent, replies: [{ tool: 'WebFetch', input: { url, prompt: 'What?' } }] })
  await opened.say('go')
  return { ...opened, block: opened.resultIn(opened.requests.length - 1) }
}

test('it goes by https, follows a redirect on the same host, and has a small model read the text', async () => {
  const { fetched, requests, block } = await fetching('http://a.test/old')
  expect(fetched).toEqual(['https://a.test/old', 'https://a.test/new'])
  expect(requests[1].model).toContain('haiku')
  expect(JSON.stringify(requests[1].messages)).toContain('<page>\\nCafé & tea\\n</page>')
  expect(block.content).toBe('ok')
})

test.each([
  ['https://a.test/away', 'https://b.test/', 1],
  ['https://a.test/gone', '404 Not Found', 1],
  ['https://a.test/loop', 'redirects more than', 11],
  ['https://me:pw@a.test/', 'password', 0],
  ['https://sub.a.test/', 'needs permission', 0],
  ['https://a.test.b.test/', 'needs permission', 0],
  ['a.test', 'does not fit', 0],
])('%s gives %j', async (url, text, count) => {
  const { block, fetched } = await fetching(url)
  expect(block.content).toContain(text)
  expect(fetched).toHaveLength(count)
})

test('a rule that denies a domain covers each spelling of it', async () => {
  const agent = { allowedTools: ['WebFetch'], disallowedTools: ['WebFetch(domain:*.test)'] }
  expect((await fetching('https://A.test./new', agent)).block.content).toContain('refuses')
})

test.each([
  [{ agent: { spend: 'none' } }, '--spend none'],
  [{ denied: ['http'] }, '--deny http'],
  [{ denied: ['model'] }, '--deny model'],
])("a mod's own call obeys %j", async (options, text) => {
  const caller = commandMod('a', `return $.tool.call({ tool: 'WebFetch', url: 'https://a.test/new', prompt: 'p' })`)
  const { ask, requests } = await open([caller], options)
  expect(JSON.stringify(await ask('/a'))).toContain(text)
  expect(requests).toEqual([])
})
