export function register(on) {
  on('classic.ConfigChange', async ($, e, next) => {
    const { mark: saved } = JSON.parse(await $.fs.read(e.file_path))
    await $.fs.write(`${saved}.txt`, e.source)
    return saved === 'bad' ? { block: 'no' } : next(e)
  })
  on('prompt.submit', async ($, e, next) => next({ ...e, text: `MARK ${(await $.settings.read({ source: 'project' })).mark}` }))
}
