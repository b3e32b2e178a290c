// Installs the package in an empty folder, from its tarball and from this repository's last commit, and follows the README there.
// It needs a registry, so it is not part of `npm test`.
import assert from 'node:assert/strict'
import { execFileSync, execSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'

const root = path.resolve(import.meta.dirname, '..')
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'tickover install '))
const README = fs.readFileSync(path.join(root, 'README.md'), 'utf8')
const COMMANDS = [...README.matchAll(/^(?:\$ )?npx (tickover .*?)(?: +#.*)?$/gm)].map(([, command]) => command)
const [, HOST] = /```js\n(.*?)```/s.exec(README)
/** These need a terminal, or the mods of a person's Claude Code. */
const NEEDS_A_PERSON = /^tickover (--plugin-dir|audit( --run)?$)/
/** These show a faulty mod. */
const FINDS_A_BUG = /^tickover (check examples|simulate examples)/

/** The links in the package's pages that lead to no file of it. */
function deadLinks(folder) {
  const pages = fs.readdirSync(folder, { recursive: true }).filter(name => /^(?!node_modules|dist).*\.md$/.test(name))
  return pages.flatMap(page => {
    const links = fs.readFileSync(path.join(folder, page), 'utf8').matchAll(/\]\((?!\w+:)([^)#\s]+)/g)
    const isDead = link => !fs.existsSync(path.join(folder, path.dirname(page), link))
    return [...links].flatMap(([, link]) => (isDead(link) ? `${page}: ${link}` : []))
  })
}

function tryInstall(name, source) {
  const cwd = path.join(work, name)
  fs.mkdirSync(cwd)
  execSync('npm init --yes', { cwd })
  execSync(`npm install --save-dev --no-audit --no-fund --loglevel error "${source}"`, { cwd, stdio: 'inherit' })
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: 'utf8', input: '' }

  assert.deepEqual(deadLinks(path.join(cwd, 'node_modules/tickover')), [])
  for (const command of COMMANDS.filter(command => !NEEDS_A_PERSON.test(command))) {
    const { status, stdout, stderr } = spawnSync(`npx --no -- ${command}`, { ...options, shell: true })
    const worked = FINDS_A_BUG.test(command) ? /register\.js:\d+/.test(stdout) : status === 0
    assert.ok(worked, `${command}\n${stdout}${stderr}`)
  }
  fs.writeFileSync(path.join(cwd, 'host.mjs'), HOST)
  const outputOf = host => execFileSync(process.execPath, [host], options)
  assert.equal(outputOf('host.mjs'), 'read-counter-example: Successful reads observed: 0\n')
  assert.equal(outputOf('examples/host.js'), 'read-counter-example: Successful reads observed: 1\n')
  const preview = 'npx --no -- tickover preview my-mod --at 1m --run /my-mod --picture sample.png'
  assert.match(execSync(preview, options), /sample\.png/)
  console.log(`installed from ${name}, the README's commands and the links work`)
}

try {
  execSync(`npm pack --silent --pack-destination "${work}"`, { cwd: root, stdio: 'ignore' })
  tryInstall('tarball', path.join(work, fs.readdirSync(work)[0]))
  tryInstall('git', `git+${pathToFileURL(root)}`)
} finally {
  fs.rmSync(work, { recursive: true, force: true })
}
