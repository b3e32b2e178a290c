export function register(on) {
  on('classic.Stop', async ($, e, next) => {
    const { transcriptPath } = await $.session.info()
    await $.fs.write('out.json', JSON.stringify({ transcriptPath, isThere: await $.fs.exists(transcriptPath), classic: e.transcript_path }))
    return next(e)
  })
}
