// Drives the page of `simulate --html` in the Chromium on PATH. With --picture it also takes docs/images/simulate.png.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const root = path.resolve(import.meta.dirname, '..')
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickover-page-'))
const executablePath = process.env.PATH.split(path.delimiter)
  .flatMap(folder => ['chromium', 'chromium-browser'].map(name => path.join(folder, name)))
  .find(file => fs.existsSync(file))
if (!executablePath) {
  console.error('This needs chromium on PATH. On Debian: apt-get install chromium')
  process.exit(1)
}

const browser = await chromium.launch({ executablePath })
after(async () => {
  await browser.close()
  fs.rmSync(scratch, { recursive: true, force: true })
})

const EXAMPLE = ['examples/night/ci-watch', '--scenario', 'examples/night/scenario.yaml']

function modOf(name, body) {
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./mod.js'] }),
    'hooks/mod.js': `export function register(on) { on('session.start', ($, e, next) => {\n${body}\nreturn next(e) }) }`,
  }
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(scratch, name, file)), { recursive: true })
    fs.writeFileSync(path.join(scratch, name, file), text)
  }
  return path.join(scratch, name)
}

/** Simulates, opens the page, and fails the test if the page logs an error or asks for anything. */
async function open(t, args, options = {}) {
  const file = path.join(scratch, 'page.html')
  execFileSync(process.execPath, ['dist/cli.js', 'simulate', ...args, '--html', file], { cwd: root, stdio: 'pipe' })
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, timezoneId: 'Asia/Tokyo', ...options })
  const complaints = []
  page.on('pageerror', error => complaints.push(error.message))
  page.on('console', message => message.type() === 'error' && complaints.push(message.text()))
  page.on('request', request => request.isNavigationRequest() || complaints.push(request.url()))
  t.after(() => assert.deepEqual(complaints, []))
  await page.goto(pathToFileURL(file).href)
  return { page, file }
}

/** Where, as parts of the canvas's width, the pixels of one of the page's colours begin and end. */
const extentOf = (page, colour) =>
  page.evaluate(name => {
    const canvas = document.querySelector('canvas')
    const wanted = getComputedStyle(canvas)
      .getPropertyValue(`--${name}`)
      .match(/\w\w/g)
      .map(hex => Number.parseInt(hex, 16))
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
    const found = []
    for (let at = 0; at < data.length; at += 4) {
      const isIt = data[at + 3] > 150 && wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 3)
      if (isIt) found.push(((at / 4) % width) / width)
    }
    return [Math.min(...found), Math.max(...found)]
  }, colour)

const assertNear = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 0.02, `${actual} is not near ${expected}`)

test('things are drawn where they happened', async t => {
  const { page } = await open(t, EXAMPLE)
  assert.equal(await page.locator('.labels div').count(), 3)
  for (const [colour, hour] of Object.entries({ start: 0, clear: 2, reload: 3, failure: 4, spend: 8 })) {
    assertNear((await extentOf(page, colour))[0], hour / 12)
  }
  assertNear((await extentOf(page, 'spend'))[1], 1)
})

test('a click, a key or a finding shows a tick with its source lines, in the simulated zone', async t => {
  const { page } = await open(t, EXAMPLE)
  const details = () => page.locator('#details').innerText()
  assert.match(await details(), /04:00:00.*register\.js:9\s+const reply = await \$\.model\.complete/s)

  const canvas = await page.locator('canvas').boundingBox()
  const lane = await page.locator('.labels div', { hasText: 'every 10m' }).boundingBox()
  await page.mouse.click(canvas.x + 10 + (canvas.width - 20) / 12, lane.y + lane.height / 2)
  assert.match(await details(), /tick 6 of .*21:00:00.*\$\.process\.run gh/s)
  await page.keyboard.press('ArrowRight')
  assert.match(await details(), /tick 7 of/)

  await page.locator('.finding', { hasText: 'tick-throws' }).getByRole('button').click()
  assert.match(await details(), /SyntaxError.*JSON\.parse\(stdout\)/s)
})

test('the wheel zooms, a drag pans, and All shows the whole run again', async t => {
  const { page } = await open(t, EXAMPLE)
  const range = page.locator('#range')
  const whole = await range.innerText()
  await page.locator('canvas').hover()
  await page.mouse.wheel(0, -600)
  await range.filter({ hasNotText: whole }).waitFor()
  const zoomed = await range.innerText()
  await page.mouse.down()
  await page.mouse.move(400, 150, { steps: 4 })
  await page.mouse.up()
  assert.notEqual(await range.innerText(), zoomed)
  await page.getByRole('button', { name: 'All' }).click()
  assert.equal(await range.innerText(), whole)
})

test("a mod's text stays text", async t => {
  const text = '</script><img src=x onerror=alert(1)><!--&amp;'
  const body = `$.clock.every(6e4, async () => { $.ui.status('${text}'); await $.process.run(['<b>']); throw new Error('${text}') })`
  const { page } = await open(t, [modOf('markup', body), '--for', '1h'])
  assert.equal(await page.locator('img, .mods b').count(), 0)
  for (const part of ['#details', '.finding', '.mods'])
    assert.ok((await page.locator(part).innerText()).includes(text), part)
})

test('a million ticks make a small page, and a frame draws no more dots than it has pixels', async t => {
  const { page, file } = await open(t, [modOf('busy', 'setInterval(() => {}, 100)'), '--for', '100000s'])
  assert.ok(fs.statSync(file).size < 50_000)
  const { dots, ms, width } = await page.evaluate(() => {
    const { arc } = CanvasRenderingContext2D.prototype
    let dots = 0
    CanvasRenderingContext2D.prototype.arc = function (...args) {
      dots++
      arc.apply(this, args)
    }
    const before = performance.now()
    document.querySelector('[data-key="0"]').click()
    return { dots, ms: performance.now() - before, width: document.querySelector('canvas').clientWidth }
  })
  t.diagnostic(`a frame took ${ms.toFixed(1)} ms`)
  assert.ok(dots > width / 2 && dots <= width, `${dots} dots in ${width} pixels`)
  assert.match(await page.locator('#details').innerText(), /tick 1 of 1,000,000/)
})

if (process.argv.includes('--picture')) {
  test('the picture', async t => {
    const { page } = await open(t, EXAMPLE, { deviceScaleFactor: 1.5 })
    const last = await page.locator('.finding').last().boundingBox()
    const clip = { x: 0, y: 0, width: 1100, height: last.y + last.height + 16 }
    await page.screenshot({ path: path.join(root, 'docs/images/simulate.png'), fullPage: true, clip })
  })
}
