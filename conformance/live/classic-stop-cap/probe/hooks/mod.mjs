export function register(on) {
  on('classic.Stop', () => ({ block: 'NOT YET' }))
}
