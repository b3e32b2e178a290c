// Takes docs/images/terminal.png from the real program: node scripts/terminal-picture.js [path of Chromium]
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { spawn } from '@lydell/node-pty'
import xterm from '@xterm/headless'
import { chromium } from 'playwright-core'

const [COLUMNS, ROWS] = [150, 36]
const [BACKGROUND, FOREGROUND] = ['#16181d', '#d8dce3']
const PALETTE = '#16181d #f07178 #8fd19e #e6c07b #7fb4f5 #c9a0f0 #6fcfd6 #d8dce3 #5c6370'.split(' ')
const REPLIES = [
  { tool: 'Read', input: { file_path: 'longrun/2026-12-21-search-index/state.md' } },
  { text: 'Indexing and **accent folding** are done. Next is typo tolerance, then the replay that gates the switch.' },
]

const root = path.resolve(import.meta.dirname, '..')
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-')))
const cwd = path.join(home, 'project')
fs.cpSync(path.join(root, 'examples/longrun-project'), cwd, { recursive: true })
fs.writeFileSync(path.join(home, 'replies.json'), JSON.stringify(REPLIES))
execFileSync('git', ['init', '--quiet', '--initial-branch=search-index'], { cwd })

const emulator = new xterm.Terminal({ cols: COLUMNS, rows: ROWS, allowProposedApi: true })
const args = ['--plugin-dir', path.join(root, 'mods/longrun'), '--model-script', '../replies.json']
const env = { PATH: process.env.PATH, HOME: home, COLORTERM: 'truecolor' }
const child = spawn(process.execPath, [path.join(root, 'dist/cli.js'), ...args], {
  cols: COLUMNS,
  rows: ROWS,
  cwd,
  env,
})
child.onData(data => emulator.write(data))
await sleep(3_000)
for (const line of ['/longrun', 'Where does the run stand?', '/inspect']) {
  child.write(`${line}\r`)
  await sleep(1_500)
}

function cellHtml(cell) {
  const color = cell.getFgColor()
  const own = cell.isFgRGB() ? `#${color.toString(16).padStart(6, '0')}` : (PALETTE[color] ?? FOREGROUND)
  const look = [
    cell.isInverse() ? `color:${BACKGROUND};background:${own}` : `color:${own}`,
    cell.isBold() ? 'font-weight:bold' : '',
    cell.isDim() ? 'opacity:.55' : '',
  ]
  return `<span style="${look.join(';')}">&#${cell.getChars().codePointAt(0) ?? 32};</span>`
}

const lines = Array.from({ length: ROWS }, (_, row) => {
  const line = emulator.buffer.active.getLine(row)
  return `<div>${Array.from({ length: COLUMNS }, (_, column) => cellHtml(line.getCell(column))).join('')}</div>`
})
child.write('/exit\r')
await new Promise(resolve => child.onExit(resolve))
fs.rmSync(home, { recursive: true })

const browser = await chromium.launch({ executablePath: process.argv[2] })
const page = await browser.newPage({ deviceScaleFactor: 1.5, viewport: { width: 1500, height: 900 } })
await page.setContent(`<style>
  main { display: inline-block; padding: 18px 22px; border-radius: 10px; background: ${BACKGROUND} }
  div { display: flex; font: 15px/18px 'DejaVu Sans Mono', monospace; white-space: pre }
  span { width: 9px }
</style><main>${lines.join('')}</main>`)
await page.locator('main').screenshot({ path: path.join(root, 'docs/images/terminal.png'), omitBackground: true })
await browser.close()
