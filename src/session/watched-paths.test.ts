import path from 'node:path'
import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

test('a watched path is heard once as it comes, changes and goes, and no other is', async () => {
  const body = `if (e.args === 'remove') await $.fs.remove('a')
    else if (e.args) await Promise.all([$.fs.write('a', e.args), $.fs.write('b', e.args)])
    return heard`
  const hooks = `on('classic.SessionStart', () => ({ watchPaths: ['a'] }))
    on('classic.FileChanged', ($, e, next) => (heard.push([e.event, e.file_path]), next(e)))`
  const { ask, advance, cwd } = await openSession([commandMod('a', body, { top: 'const heard = []', hooks })])
  for (const act of ['one', 'two', 'remove']) {
    await ask(`/a ${act}`)
    await advance(2_000)
  }
  expect((await ask('/a')).value).toEqual(['add', 'change', 'unlink'].map(event => [event, path.join(cwd, 'a')]))
})
