export function register(on) {
  on('command.run', { command: 'w' }, async $ => {
    return { text: String(await $.wasm.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))) }
  })
}
