import { test } from 'claude-code/testing'

test('never runs', () => {})
throw new Error('at the top level')
