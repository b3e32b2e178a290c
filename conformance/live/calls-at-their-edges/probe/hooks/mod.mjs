const refused = call => call.then(() => false, error => error.name === 'HooksError')

async function probe($) {
  const killed = $.process.spawn({ argv: ['sh', '-c', 'kill -TERM $$'] })
  await Array.fromAsync(killed)
  const { version } = await $.fs.stat('a.txt')
  const below = await $.fs.ancestors({ names: ['N.md'], of: 'd/file', below: '.' })
  return {
    pastTheEnd: await $.fs.read('a.txt', { offset: 9, length: 2 }),
    writes: [
      (await $.fs.write('a.txt', 'not new', { ifVersion: 0 })).isSet,
      (await $.fs.write('a.txt', 'current', { ifVersion: version })).isSet,
      (await $.fs.write('a.txt', 'stale', { ifVersion: version })).isSet,
    ],
    removeAbsent: await $.fs.remove('never', { ifVersion: 0 }),
    below: below.map(({ content }) => content),
    killed: await killed.result,
    unsetVersion: (await $.store.get('unset', { isVersioned: true })).version,
    refused: {
      base64: await refused($.fs.write('b.txt', { base64: '!!' })),
      escapingName: await refused($.fs.ancestors({ names: ['../N.md'] })),
      longKey: await refused($.store.set('k'.repeat(257), 1)),
      longestKey: await refused($.store.set('k'.repeat(256), 1)),
    },
  }
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Try the edges' })
    return next(e)
  })
  on('command.run', { command: 'probe' }, async $ => {
    await $.fs.write('out.json', JSON.stringify(await probe($)))
    return { text: 'done' }
  })
}
