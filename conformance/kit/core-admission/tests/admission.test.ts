import { expect, mock, test } from 'claude-code/testing'
import type { Plugin } from 'claude-code/testing'

const home = async ($: any) => (await $.command.run({ command: 'home', args: '' })).text

const judge = (name: string, tier: Plugin['tier']): Plugin => ({
  name,
  tier,
  register(on) {
    const heard: string[] = []
    on('plugin.register', ($, e, next) => (e.name !== 'test' && heard.push(e.name), next(e)))
    on('command.run', { command: 'heard' }, async ($, e, next) => ({
      text: `${$.plugin.name}:${heard} ${(await next(e)).text}`,
    }))
  },
})

test(
  'a plugin judges those that load after it, and the user tier loads last',
  { plugins: [judge('us', 'user'), judge('bi', 'builtin'), judge('ap', 'append'), judge('pre', 'prepend')] },
  async ($, on) => {
    const heard: string[] = []
    on('plugin.register', (_, e, next) => (heard.push(e.name), next(e)))
    on('command.run', () => ({ text: `test:${heard}` }))
    expect((await $.command.run({ command: 'heard', args: '' })).text).toBe(
      'pre:ap,bi,subject,us us: ap:bi,subject,us bi:subject,us test:subject,us',
    )
  },
)

test('e says what the plugin uses and provides', async ($, on) => {
  const seen: unknown[] = []
  mock.env(on, { HOME: '/h' })
  on('plugin.register', (_, e, next) => (seen.push(e), next(e)))
  await home($)
  expect(seen).toMatchObject([
    {
      name: 'subject',
      tier: 'user',
      version: '1.0.0',
      uses: { events: ['command.run'], calls: ['env.get'], env: { reads: ['HOME'], writes: [] } },
      provides: { modules: [{ path: 'hooks/register.ts' }] },
    },
  ])
})

test('a refusal rejects every call with its reason', async ($, on) => {
  on('plugin.register', () => ({ refuse: 'not on the list' }))
  await expect(home($)).rejects.toThrow('not on the list')
  await expect(home($)).rejects.toThrow('not on the list')
})

test('a judge that throws is skipped', async ($, on) => {
  mock.env(on, { HOME: '/h' })
  on('plugin.register', () => {
    throw new Error('undecided')
  })
  expect(await home($)).toBe('/h')
})

test('two plugins cannot share a name', { plugins: [{ name: 'subject', register() {} }] }, async $ => {
  await expect(home($)).rejects.toThrow('subject')
})

test('the name managed is reserved', { plugins: [{ name: 'managed', register() {} }] }, async $ => {
  await expect(home($)).rejects.toThrow('managed')
})
