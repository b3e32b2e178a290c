const failed = work => work.then(() => false, () => true)

export function register(on) {
  on('session.start', ($, e, next) => {
    $.clock.after(200, async () => {
      const refused = {
        complete: (await $.model.complete({ model: 'haiku', prompt: 'x' })).reason,
        fork: (await $.model.fork({ prompt: 'x' })).reason,
        classify: await failed($.model.classify('x', ['a', 'b'])),
        stream: (await $.model.stream({ model: 'haiku', prompt: 'x' }).next()).value.reason,
        subagent: await $.agent.spawn({ prompt: 'x' }).then(({ deny }) => deny !== undefined, () => true),
        run: await failed($.process.run(['sh', '-c', 'echo x | ./codex exec || true'])),
        spawn: await failed($.process.spawn({ argv: ['sh', '-c', './codex exec || true'] }).next()),
        other: await failed($.process.run(['sh', '-c', 'echo codex'])),
      }
      await $.fs.write('refused.json', JSON.stringify(refused))
    })
    return next(e)
  })
}
