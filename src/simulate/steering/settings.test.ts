import { expect, test } from 'vitest'
import { otherSettings, withRequiredOptions } from './settings.ts'

const userConfig = {
  loud: { type: 'boolean', default: false },
  mode: { type: 'string', options: ['a', 'b', 'c'], default: 'a' },
  webhookUrl: { type: 'string', required: true },
}
const plugin = { name: 'probe', manifest: { userConfig }, scan: { env: { reads: ['DEBUG'] } } }
const URL = 'https://github.com/example/shop'

test('the settings give each option and variable its other values', () => {
  expect(otherSettings(plugin, [{ kind: 'env', name: 'DEBUG', text: '1' }])).toEqual([
    { options: { probe: { loud: true, mode: 'b', webhookUrl: URL } }, env: { DEBUG: '1' } },
    { options: { probe: { mode: 'c' } }, env: {} },
  ])
})

test('a required option gets a value beside those of the scenario', () => {
  const { options } = withRequiredOptions({ options: { probe: { mode: 'c' } } }, plugin)
  expect(options).toEqual({ probe: { mode: 'c', webhookUrl: URL } })
})
