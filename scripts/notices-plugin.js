import fs from 'node:fs'
import path from 'node:path'

const bundled = new Set()

/** Notes the packages that go into a bundle. The guest's and the polyfills' own bundles use it too. */
export const notePackages = {
  name: 'note-packages',
  moduleParsed({ id }) {
    const folder = id.match(/^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/)?.[0]
    if (folder) bundled.add(folder)
  },
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))
  const file = fs.readdirSync(folder).find(entry => /^licen[cs]e/i.test(entry))
  return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(folder, file), 'utf8').trim() : ''}\n`
}

/** Ships the licence of every package whose code is in dist. */
export const noticesPlugin = {
  ...notePackages,
  generateBundle() {
    const source = [...bundled]
      .sort()
      .map(noticeOf)
      .join(`\n${'-'.repeat(80)}\n\n`)
    this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source })
  },
}
