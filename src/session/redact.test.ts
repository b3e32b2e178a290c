import { expect, test } from 'vitest'
import { Secrets } from '../kernel/secrets.ts'
import { redact } from './redact.ts'

test.each([
  ['password=hunter2 next', 'password=[REDACTED] next'],
  ['{"token": "a b", "n": 1}', '{"token": "[REDACTED]", "n": 1}'],
  ['https://me:word@host/', 'https://[REDACTED]@host/'],
  [`id AKIA${'A'.repeat(16)}`, 'id [REDACTED]'],
  ['-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\nafter', '[REDACTED]\nafter'],
  ['it is open-sesame', 'it is [REDACTED]'],
  ['p[hidden] for me@host', 'p[hidden] for me@host'],
])('%j', (text, masked) => {
  const secrets = new Secrets()
  secrets.add('open-sesame')
  expect(redact(secrets, text)).toBe(masked)
})
