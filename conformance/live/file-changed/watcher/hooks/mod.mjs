export function register(on) {
  on('classic.SessionStart', ($, e) => ({ watchPaths: [`${e.cwd}/a.txt`] }))
  on('classic.FileChanged', async ($, e, next) => {
    await $.fs.write('out.json', JSON.stringify({ path: e.file_path, event: e.event }))
    return next(e)
  })
}
