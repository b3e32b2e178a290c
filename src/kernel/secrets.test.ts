import { expect, test } from 'vitest'
import { command, register, run, start } from '../../test/support/simulate.ts'
import { Secrets } from './secrets.ts'

function knowing(...values) {
  const secrets = new Secrets()
  secrets.add(values)
  return secrets
}

test('a secret is hidden however it is spelled, and where it was cut off', () => {
  const secret = 'p@ss "word"/12345'
  const spellings = [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), btoa(secret)]
  for (const spelling of spellings) expect(knowing(secret).hide(`a ${spelling} b`)).toBe('a [hidden] b')
  expect(knowing(secret).hide('failed: p@ss "w… (twice)')).toBe('failed: [hidden]… (twice)')
})

test('a short secret is hidden only as a word, and an empty one hides nothing', () => {
  expect(knowing('ab', 4711, '').hide(['ab', 'table', 'pin=4711', 4711, 47110])).toEqual([
    ...['[hidden]', 'table', 'pin=[hidden]', '[hidden]', 47110],
  ])
})

test('credentials show by their name or their form', () => {
  const secrets = new Secrets()
  secrets.addVariables({ MY_API_KEY: 'made-up-1', MAX_TOKENS: '4096', USE_TOKEN: 'true', HOME: '/home/user' })
  expect(secrets.hide('made-up-1 4096 true /home/user')).toBe('[hidden] 4096 true /home/user')
  const e = { key: 'count', headers: new Map([['Authorization', 'x']]), url: 'https://me:pw@a.test/?key=12345678&q=1' }
  expect(secrets.hide(e)).toEqual({
    key: 'count',
    headers: new Map([['Authorization', '[hidden]']]),
    url: 'https://me:[hidden]@a.test/?key=[hidden]&q=1',
  })
  expect(e.headers.get('Authorization')).toBe('x')
})

test("a simulation's report holds no sensitive option, even one that is wrapped or shortened", async () => {
  const token = `made-up-${'Zq9'.repeat(80)}`
  const report = await run(
    `${start(`${register('go')}; $.ui.status(options.token); $.clock.after(1, () => { throw new Error(options.token) })`)}
    ${command('go', '')}
    on('ui.render', { component: 'AbovePrompt' }, ($, e) => $.ui.resolve(e).Text({ children: options.token }))`,
    { for: '1m' },
    {
      manifest: { userConfig: { token: { type: 'string', title: 't', description: 't', sensitive: true } } },
      settings: { pluginConfigs: { probe: { options: { token } } } },
    },
  )
  expect(report.mods.probe.drawn.map(({ text }) => text.trim())).toEqual(['[hidden]', '[hidden]'])
  expect(report.findings[0].message).toContain('[hidden]')
  expect(JSON.stringify(report)).not.toContain('Zq9')
})
