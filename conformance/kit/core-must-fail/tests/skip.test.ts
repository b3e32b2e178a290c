import { test } from 'claude-code/testing'

// @ts-expect-error: this kit has no skip
test.skip('never runs', () => {})
