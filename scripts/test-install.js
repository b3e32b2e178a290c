// Installs the package in an empty folder, from its tarball and from this repository's last commit, and uses it there.
// It needs a registry, so it is not part of `npm test`.
import assert from 'node:assert/strict'
import { execFileSync, execSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'

const root = path.resolve(import.meta.dirname, '..')
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'tickover install '))
const STARTER = 'node_modules/tickover/templates/starter-mod'
const ANSWER = 'read-counter-example: Successful reads observed: 0\n'
const HOST = `import { createEngine } from 'tickover'
const engine = await createEngine({ mods: ['${STARTER}'] })
console.log((await engine.submit('/readcount')).text)
await engine.dispose()`

function tryInstall(name, source) {
  const cwd = path.join(work, name)
  fs.mkdirSync(cwd)
  fs.writeFileSync(path.join(cwd, 'package.json'), '{}')
  execSync(`npm install --no-audit --no-fund --loglevel error "${source}"`, { cwd, stdio: 'inherit' })
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: 'utf8', input: '' }
  const tickover = line => execSync(`npx --no -- tickover ${line}`, options)

  assert.equal(tickover(`-p /readcount --plugin-dir ${STARTER}`), ANSWER)
  assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', HOST], options), ANSWER)
  assert.match(tickover(`audit --run ${STARTER}`), /never/)
  tickover('new sample')
  assert.match(tickover('plugin test sample --coverage'), / 0 fail/)
  assert.match(tickover('preview sample --run /sample'), /sample/)
  console.log(`installed from ${name}, it works`)
}

try {
  execSync(`npm pack --silent --pack-destination "${work}"`, { cwd: root, stdio: 'ignore' })
  tryInstall('tarball', path.join(work, fs.readdirSync(work)[0]))
  tryInstall('git', `git+${pathToFileURL(root)}`)
} finally {
  fs.rmSync(work, { recursive: true, force: true })
}
