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

function modOf(name, body, hooks = '') {
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./mod.js'] }),
    'hooks/mod.js': `export function register(on) { on('session.start', async ($, e, next) => {\n${body}\nreturn next(e) })\n${hooks} }`,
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
  page.setDefaultTimeout(10_000)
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

const detailsOn = page => page.locator('#details').innerText()
const show = (page, rule) => page.locator('.finding', { hasText: rule }).getByRole('button').click()

function scenarioOf(scenario) {
  const file = path.join(scratch, 'scenario.json')
  fs.writeFileSync(file, JSON.stringify(scenario))
  return ['--scenario', file]
}

/** The texts that a frame writes on the canvas, each with the part of the run at which its middle stands. */
const textsOn = page =>
  page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype
    const texts = []
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      texts.push({ text, part: (x + this.measureText(text).width / 2 - 10) / (this.canvas.clientWidth - 20) })
      fillText.call(this, text, x, y)
    }
    dispatchEvent(new Event('resize'))
    return texts
  })

test('on a phone the details wrap inside their card', async t => {
  const { page } = await open(t, EXAMPLE, { viewport: { width: 390, height: 800 } })
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390)
  const card = await page.locator('.card').first().boundingBox()
  const code = await page.locator('#details .code', { hasText: 'model.complete' }).first().boundingBox()
  assert.ok(code.width > 300 && code.height < 100 && code.x + code.width <= card.x + card.width, JSON.stringify(code))
})

test('the page opens on the earliest spending, and Show finds the timer that a shared line ran in first', async t => {
  const body = `const ask = () => $.model.complete({ model: 'haiku', prompt: 'hi' })
    $.clock.every(30 * 6e4, ask)
    $.clock.every(7 * 6e4, ask)
    $.clock.every(20 * 6e4, ask)`
  const { page } = await open(t, [modOf('shared', body), '--for', '1h'])
  assert.match(await detailsOn(page), /tick 1 of 8.*7m in.*every 7m/s)
  await page.getByRole('button', { name: 'Next' }).click()
  await show(page, 'unattended-spend')
  assert.match(await detailsOn(page), /tick 1 of 8.*7m in.*every 7m.*unattended-spend/s)
  assert.match(await page.locator('.finding').innerText(), /8 requests.*every 7m.*3 requests.*every 20m/s)
})

test('Show finds the session, and the time of a finding that has no dot', async t => {
  const thrower = modOf('twice', `$.clock.every(6e4, () => { throw new Error('no') })`)
  const two = await open(t, [thrower, ...scenarioOf({ for: '1h', events: [{ at: '30m', open: true }] })])
  await show(two.page, 'tick-throws')
  assert.match(await detailsOn(two.page), /^twice: tick 1 of 60/)

  const hooks = `on('command.run', { command: 'later' }, $ => { $.clock.after(9e6, () => {}); return { text: 'set' } })
    on('command.run', { command: 'whoami' }, async $ => { $.ui.status(String((await $.state.get({ plugin: 'quiet', key: 'name' })).value)); return { text: '' } })`
  const start = `await $.state.set({ plugin: 'quiet', key: 'name' }, 'Ada')
    for (const name of ['later', 'whoami']) await $.command.register({ name, description: name })`
  const events = [
    { at: '1m', command: '/later' },
    { at: '10m', reload: true },
    { at: '20m', clear: true },
    { at: '21m', command: '/whoami' },
  ]
  const { page } = await open(t, [modOf('quiet', start, hooks), ...scenarioOf({ for: '1h', events })])
  await show(page, 'timer-lost-on-reload')
  assert.match(await detailsOn(page), /after 2h.*10m in.*reload.*timer-lost-on-reload/s)
  await show(page, 'stale-after-clear')
  assert.match(await detailsOn(page), /20m in.*\/clear.*stale-after-clear/s)
})

test('each program and each error on one line has its own label', async t => {
  const body = `const run = name => $.process.run([name])
    let count = 0
    $.clock.every(6e4, async () => { await run('git'); await run('gh'); await run('curl'); throw new Error(count++ ? 'later' : 'first') })`
  const { page } = await open(t, [modOf('helper', body), '--for', '3m'])
  assert.match(await detailsOn(page), /run git\s.*run gh\s.*run curl\s.*Error: first/s)
  await page.keyboard.press('ArrowRight')
  assert.match(await detailsOn(page), /tick 2 of.*Error: later/s)
  assert.doesNotMatch(await detailsOn(page), /×|Error: first/)
  assert.match(await page.locator('.finding').innerText(), /once: Error: first.*2 times: Error: later/s)
})

test('a slow tick keeps its own work', async t => {
  const body = `let count = 0
    $.clock.every(6e4, async () => { if (count++) return; await $.clock.sleep(9e4); await $.model.complete({ model: 'haiku', prompt: 'hi' }) })`
  const { page } = await open(t, [modOf('slow', body), '--for', '5m'])
  assert.match(await detailsOn(page), /tick 1 of.*model\.complete, unattended, after 1m ?30s/s)
  await page.keyboard.press('ArrowLeft')
  assert.match(await detailsOn(page), /tick 2 of/)
  assert.doesNotMatch(await detailsOn(page), /unattended/)
})

test('dates stand at midnight, at any width and across a change of the clocks', async t => {
  const run = { for: '3d', from: '2026-03-07T09:00:00-05:00', tz: 'America/New_York' }
  for (const width of [390, 1100]) {
    const { page } = await open(t, [modOf('idle', ''), ...scenarioOf(run)], { viewport: { width, height: 700 } })
    const dates = (await textsOn(page)).filter(({ text }) => text.includes('Mar'))
    assert.deepEqual(
      dates.map(({ text }) => text.replace(',', '')),
      ['Sun 8 Mar', 'Mon 9 Mar', 'Tue 10 Mar'],
    )
    for (const [index, hour] of [15, 38, 62].entries()) assert.ok(Math.abs(dates[index].part * 72 - hour) < 0.3)
  }
})

test('repeated prompts do not hide a clear or a reload', async t => {
  const events = [
    { at: '1m', every: '5m', prompt: 'go' },
    { at: '2h', clear: true },
    { at: '125m', reload: true },
  ]
  const { page } = await open(t, [modOf('idle', ''), ...scenarioOf({ for: '8h', events })])
  const texts = (await textsOn(page)).map(({ text }) => text)
  for (const text of ['/clear', 'reload', 'prompt']) assert.ok(texts.includes(text), text)
})

test('keys pan and jump, and a hint names them', async t => {
  const { page } = await open(t, EXAMPLE)
  assert.match(await page.locator('#hint').innerText(), /Shift.*pan.*Home End.*next/s)
  await page.locator('canvas').focus()
  const after = async (key, part = '#details') => {
    await page.keyboard.press(key)
    return page.locator(part).innerText()
  }
  assert.match(await after('Home'), /tick 1 of/)
  assert.match(await after('End'), /tick (\d+) of \1\D/)
  await after('Home')
  assert.match(await after('n'), /timer-lost-on-reload|tick-throws|unattended-spend/)
  const first = await detailsOn(page)
  assert.notEqual(await after('n'), first)
  assert.equal(await after('p'), first)
  const zoomed = await after('+', '#range')
  assert.notEqual(await after('Shift+ArrowRight', '#range'), zoomed)
  assert.equal(await after('Shift+ArrowLeft', '#range'), zoomed)
})

test("every colour has WCAG's contrast for text, light and dark", async t => {
  const luminanceOf = hex => {
    const [red, green, blue] = hex
      .match(hex.length > 4 ? /\w\w/g : /\w/g)
      .map(digits => Number.parseInt(digits.padEnd(2, digits), 16) / 255)
      .map(part => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
  }
  const { page } = await open(t, EXAMPLE)
  const colourOf = name => page.evaluate(each => getComputedStyle(document.body).getPropertyValue(`--${each}`), name)
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    for (const name of 'text faint tick call spend failure start reload clear sleep person other'.split(' ')) {
      for (const ground of ['card', 'page']) {
        const ratio = luminanceOf(await colourOf(name)) / luminanceOf(await colourOf(ground))
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${name} on ${ground}, ${colorScheme}`)
      }
    }
  }
})

if (process.argv.includes('--picture')) {
  test('the picture', async t => {
    const { page } = await open(t, EXAMPLE, { deviceScaleFactor: 1.5 })
    const last = await page.locator('.finding').last().boundingBox()
    const clip = { x: 0, y: 0, width: 1100, height: last.y + last.height + 36 }
    await page.screenshot({ path: path.join(root, 'docs/images/simulate.png'), fullPage: true, clip })
  })
}
