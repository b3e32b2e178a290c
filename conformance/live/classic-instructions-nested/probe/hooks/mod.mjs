export function register(on) {
  const seen = []
  on('classic.InstructionsLoaded', ($, e, next) => (seen.push(e.load_reason), next(e)))
  on('session.end', async ($, e, next) => (await $.fs.write('out.json', JSON.stringify(seen)), next(e)))
}
