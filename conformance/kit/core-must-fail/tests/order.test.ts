import { test } from 'claude-code/testing'

// @ts-expect-error: the time limit goes in the options
test('never runs', () => {}, 100)
