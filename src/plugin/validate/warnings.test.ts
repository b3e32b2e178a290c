import { expect, test } from 'vitest'
import { mod } from '../../../test/support/cli.ts'
import { validate } from './validate.ts'

test('a hook is warned of only where no session raises its event', () => {
  const hooks = ['ui.tip', 'ui.*', 'turn.start', 'audio.speak'].map(event => `on('${event}', ($, e, next) => next(e))`)
  const { contents } = validate(mod('a', `export function register(on) { ${hooks.join('\n')} }`))
  expect(contents[0].warnings.map(({ message }) => message)).toEqual([expect.stringContaining('never raises "ui.tip"')])
})
