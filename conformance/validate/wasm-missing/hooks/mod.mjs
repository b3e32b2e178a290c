export function register(on) {
  on('command.run', { command: 'w' }, async $ => {
    return { text: String(await $.wasm.compile('./a.wasm')) }
  })
}
