const usage = { input_tokens: 10, output_tokens: 1, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 }

export function register(on) {
  on('model.complete', () => ({ value: { isAnswered: true, text: 'ok', usage } }))
  on('process.run', () => ({ value: { exitCode: 0, stdout: '', stderr: '' } }))
}
