const outcome = promise => promise.then(value => ({ value }), error => ({ error: error.message }))

export function register(on) {
  const seen = {}
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('command.run', { command: 'probe' }, async ($, e) => {
    const cwd = await $.session.cwd()
    const git = (...words) => $.process.run(['git', '-c', 'user.name=A', '-c', 'user.email=a@example.invalid', ...words])
    await git('init', '-b', 'main')
    await $.fs.write('a.txt', 'one\n')
    await $.fs.write('old.txt', 'moved\n')
    await git('add', '.')
    seen.unborn = [await $.vcs.detect({ path: '.' }), await $.vcs.diff({ path: '.', vcs: 'git', base: 'head' }), await $.vcs.status({ path: cwd })]
    await git('commit', '-m', 'first')
    await git('remote', 'add', 'origin', 'https://me:pw@example.invalid/a.git?x=1')
    await $.fs.write('a.txt', 'one\ntwo\n')
    await $.fs.write('dir/new.txt', 'new\n')
    await git('mv', 'old.txt', 'renamed.txt')
    seen.copy = await $.vcs.detect({ path: 'dir/new.txt' })
    seen.diff = await $.vcs.diff({ path: '.', vcs: 'git', base: 'head' })
    seen.stat = await $.vcs.diff({ path: '.', vcs: 'git', base: 'default', paths: ['old.txt'], isStatOnly: true })
    seen.other = await $.vcs.diff({ path: '.', vcs: 'acme', base: 'head' })
    seen.status = await $.vcs.status({ path: cwd })
    await git('remote', 'remove', 'origin')
    seen.made = await $.vcs.isolate({ name: 'try/one', from: await $.session.cwd(), for: 'agent', base: 'head' })
    seen.badName = await outcome($.vcs.isolate({ name: '../x', from: '.', for: 'agent', base: 'head' }))
    seen.released = await $.vcs.release({ path: seen.made.path ?? '/none', name: 'try/one', vcs: 'git', isDiscard: false, reason: 'done' })
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
