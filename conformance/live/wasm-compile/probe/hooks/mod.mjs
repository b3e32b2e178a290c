const outcome = promise => promise.then(value => ({ value }), error => ({ error: error.message }))

export function register(on) {
  const seen = {}
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'probe', description: 'Runs the probe' })
    return next(e)
  })

  on('command.run', { command: 'probe' }, async ($, e) => {
    const { exports } = await WebAssembly.instantiate(await $.wasm.compile('./add.wasm'))
    seen.sum = exports.add(2, 3)
    const header = [0, 97, 115, 109, 1, 0, 0, 0]
    const empty = new Uint8Array(header)
    const shared = new Uint8Array([...header, 5, 4, 1, 3, 1, 1])
    seen.isModule = (await $.wasm.compile(empty)) instanceof WebAssembly.Module
    seen.junk = await $.wasm.compile(new Uint8Array([1, 2])).catch(error => error instanceof WebAssembly.CompileError)
    seen.valid = [WebAssembly.validate(empty), WebAssembly.validate(shared)]
    const otherWays = [
      () => $.wasm.compile(shared),
      () => new WebAssembly.Module(empty),
      async () => new (await $.wasm.compile(empty)).constructor(empty),
      () => WebAssembly.compile(empty),
      () => WebAssembly.instantiate(empty),
      () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }),
    ]
    seen.refused = await Promise.all(otherWays.map(async way => 'error' in (await outcome((async () => way())()))))
    seen.page = new WebAssembly.Memory({ initial: 1 }).buffer.byteLength
    await $.fs.write('out.json', JSON.stringify(seen))
    return { text: 'done' }
  })
}
