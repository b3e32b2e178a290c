// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are the source of mods
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { audit, verdicts } from '../../test/support/audit.ts'
import { ROOT } from '../../test/support/cli.ts'
import { METHODS } from '../api/methods.ts'
import { inspect } from './inspect.ts'

describe('triggers', () => {
  verdicts('never', [
    `START $.clock.every(1000, () => $.process.run(['git', 'status'])) })`,
    `on('*', async ($, e, next) => { const r = await next(e); console.log(r, r.text.trim()); return r })`,
    `on('engine.create', async (_, e, next) => ({ ...(await next(e)), hello: { say: () => 'hi' } }))`,
    `on('turn.step', async function* ($, e, next) { if (e.agentId) return yield* next(e); return yield* next(e) })`,
    `on('classic.Stop', async ($, e, next) => ({ ...(await next(e)) }))`,
    `COMMAND await $.command.run({ command: 'clear' }); await $.tool.call({ ...e, tool: 'Read' }) })`,
    [``, `function unused($) { return SPEND }`],
  ])
  verdicts('asked', [
    `COMMAND await SPEND })`,
    `COMMAND return next(e) }).catch(async ($, e) => { await SPEND })`,
    `DRAW return <Button onPress={() => SPEND} /> })`,
    `DRAW return h(Button, { onPress: () => SPEND }) })`,
    `DRAW return Button({ onPress() { return SPEND } }) })`,
    [
      `DRAW return <Row ui={Button} act={() => SPEND} /> })`,
      `const Row = ({ ui: B, act }) => <B onPress={() => act()} />`,
    ],
    `on('ui.press', async ($, e, next) => { await SPEND })`,
    `on('command.run', async ($, e, next) => { if (e.command !== 'go') return next(e); await SPEND })`,
    `on('command.run', async ($, e, next) => { switch (e.command) { case 'a': case 'b': await SPEND } })`,
    `START $.clock.every(1000, async () => { if ((await $.ui.ask('Go?', ['Yes', 'No'])) === 'Yes') await SPEND }) })`,
  ])
  verdicts('perTurn', [
    `TURN await SPEND })`,
    `on('tool.call', { tool: 'Bash' }, async ($, e, next) => { await $.model.classify('x', ['a']) })`,
    `on('prompt.submit', ($, e, next) => { $.clock.after(0, () => SPEND); return next(e) })`,
    `on('turn.*', async ($, e, next) => { await SPEND })`,
    `on('classic.Stop', () => ({ block: 'Go on' }))`,
    `on('turn.step', async function* ($, e, next) { yield* next(e); return yield* next(e) })`,
    `TURN await $.command.run({ command: 'go' }) }); COMMAND await SPEND })`,
  ])
  verdicts('unattended', [
    `START await SPEND })`,
    `COMMAND $.clock.every(1000, () => SPEND) })`,
    `COMMAND setInterval(() => SPEND, 1000) })`,
    `COMMAND const { setInterval: repeat } = globalThis; repeat(() => SPEND, 1000) })`,
    `DRAW await SPEND })`,
    [`DRAW return <Row act={() => SPEND} /> })`, `function Row({ act }) { act(); return null }`],
    `on('*', async ($, e, next) => { await SPEND })`,
    `on('command.*', async ($, e, next) => { await SPEND })`,
    `on('!tool.call', async ($, e, next) => { await SPEND })`,
    `on('fs.read', async ($, e, next) => { await SPEND })`,
    `on('command.run', { command: 'clear' }, async ($, e, next) => { await SPEND })`,
    `on('ui.press', { plugin: '*' }, async ($, e, next) => { await SPEND })`,
    `TURN $.clock.after(0, () => $.prompt.submit({ text: 'again' })) })`,
    `START $.clock.every(1000, () => $.command.run({ command: 'go' })) }); COMMAND await SPEND })`,
    `START $.clock.every(1000, () => $.tool.call({ tool: 'Read' })) }); on('tool.call', async $ => { await SPEND })`,
    `START $.clock.every(1000, () => $.command.run({ command: 'compact' })) })`,
    `START $.clock.every(1000, async () => { try { await $.ui.ask('Go?') } catch {} await SPEND }) })`,
    `START $.clock.every(1000, async () => { await $.ui.ask('Go?').catch(() => {}); await SPEND }) })`,
  ])
  verdicts('unattended?', [
    `on('command.run', async ($, e, next) => { await SPEND })`,
    `on('command.run', async ($, e, next) => { if (e.command === 'go' || e.args) await SPEND })`,
    `START $.clock.every(1000, () => $.command.run({ command: 'review' })) })`,
    `on('engine.create', async (_, e, next) => { const $ = await next(e); return { ...$, ai: { ask: () => SPEND } } })`,
  ])
})

describe('waits and requests after the dispatch', () => {
  const sleep = `const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))`
  verdicts('asked', [
    `COMMAND $.clock.after(0, () => $.prompt.submit({ text: 'hi' })) })`,
    `COMMAND setTimeout(async () => { await SPEND; $.clock.after(3000, () => $.ui.status('')) }, 50) })`,
    `COMMAND void $.clock.sleep(100).then(() => SPEND).then(() => $.clock.sleep(100)) })`,
    `COMMAND for (const file of await $.fs.list('.')) await SPEND })`,
    `COMMAND const jobs = (await $.fs.list('.')).map(async () => { await SPEND }); await Promise.all(jobs) })`,
    `COMMAND for (let i = 0; i < 3; i++) { await SPEND; await $.clock.sleep(500 * 2 ** i) } })`,
    `COMMAND $.clock.after(0, async () => { for (let i = 0; i < 10; i++) await SPEND }) })`,
    `COMMAND $.clock.after(0, async () => { for (const name of ['a', 'b']) await SPEND }) })`,
    `COMMAND await $.clock.sleep(100); await $.clock.sleep(100); $.clock.after(0, () => SPEND) })`,
    `COMMAND void (async () => { if (e.args) await $.clock.sleep(1); else await $.clock.sleep(2); await SPEND })() })`,
    [`COMMAND void sleep(100).then(() => SPEND) })`, sleep],
    [`COMMAND await sleep(100); await sleep(100); await SPEND })`, sleep],
  ])
  verdicts('unattended', [
    `COMMAND $.clock.after(1, () => $.clock.after(1, () => SPEND)) })`,
    `COMMAND $.clock.after(1, async () => { await $.clock.sleep(1); await SPEND }) })`,
    `COMMAND const again = async () => { await SPEND; $.clock.after(1000, again) }; await again() })`,
    `COMMAND setTimeout(function again() { SPEND; setTimeout(again, 1000) }) })`,
    `COMMAND void (async () => { for (;;) { await $.clock.sleep(1000); await SPEND } })() })`,
    `COMMAND while (true) { await SPEND; await $.clock.sleep(60000) } })`,
    `COMMAND void $.clock.sleep(1).then(() => $.clock.sleep(1)).then(() => SPEND) })`,
    `COMMAND $.clock.after(0, async () => { for (let i = 0; i <= 10; i++) await SPEND }) })`,
    `COMMAND $.clock.after(0, async () => { for (let i = 0; i < 2; i++) { i--; await SPEND } }) })`,
    `COMMAND for (const delay of e.args.split(' ')) $.clock.after(1000, () => SPEND) })`,
    `COMMAND const all = [1]; all.push(2); $.clock.after(0, () => all.forEach(() => SPEND)) })`,
    `COMMAND const work = async () => { while (true) await SPEND }; await Promise.all([work(), $.fs.read('missing')]) })`,
    `COMMAND const go = async () => { await SPEND; await go() }; void go() })`,
    `COMMAND const work = async () => { while (true) await SPEND }; await Promise.race([work(), $.clock.sleep(5)]) })`,
    `COMMAND void (async () => { await $.clock.sleep(900); await SPEND })(); void (async () => { await $.clock.sleep(1); await $.clock.sleep(1) })() })`,
    [`COMMAND void (async () => { await sleep(1); await sleep(1); await SPEND })() })`, sleep],
    [
      `START $.clock.every(1000, () => wake?.()) }); COMMAND while (true) { await new Promise(go => { wake = go }); await SPEND } })`,
      `let wake`,
    ],
  ])
})

describe('how long a turn’s work waits', () => {
  const sleep = `const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))`
  verdicts('asked', [`COMMAND $.clock.after(3_600_000, () => SPEND) })`, `COMMAND $.clock.after(e.ms, () => SPEND) })`])
  verdicts('perTurn', [
    `TURN $.clock.after(5 * 60_000, () => SPEND) })`,
    `TURN $.clock.after(options.ms ?? 1000, () => SPEND) })`,
    `TURN $.clock.after(3_600_000, () => $.ui.status('')); void (async () => { await $.fs.read('a'); await SPEND })() })`,
    `TURN await SPEND; await $.clock.sleep(3_600_000) })`,
    `on('prompt.edit', ($, e, next) => { $.clock.after(300, () => SPEND); return next(e) })`,
    `on('prompt.change', async $ => { await SPEND })`,
  ])
  verdicts('unattended', [
    `TURN $.clock.after(5 * 60_000 + 1, () => $.session.compact()) })`,
    `TURN await $.clock.sleep(5000); setTimeout(() => SPEND, 299_000) })`,
    `TURN await $.clock.sleep(600_000); await SPEND })`,
    `TURN void $.clock.sleep(600_000).then(() => SPEND) })`,
    [`TURN void sleep(600_000).then(() => SPEND) })`, sleep],
    [`TURN void (async () => { await sleep(600_000); await SPEND })() })`, sleep],
    `on('prompt.edit', $ => { $.clock.after(600_000, () => SPEND) })`,
    `START $.clock.every(1000, () => $.prompt.fill({ text: 'a' })) }); on('prompt.change', async $ => { await SPEND })`,
  ])
  verdicts('unattended?', [
    `TURN $.clock.after(e.resetsAt - Date.now(), () => SPEND) })`,
    `TURN const { promise, resolve } = Promise.withResolvers(); $.clock.after(600_000, resolve); await promise; await SPEND })`,
  ])
})

describe('answers that make the model run', () => {
  const stop = code => `on('classic.Stop', async ($, e, next) => { ${code} })`
  verdicts('never', [
    stop('await $.fs.write("a", ""); return next(e)'),
    stop('return next(e).then(r => ({ ...r, stopReason: r.stopReason.trim() }))'),
    stop('const r = await next(e); await $.store.set("last", JSON.stringify(r)); return r ?? {}'),
  ])
  verdicts('perTurn', [
    stop('return { ...(await next(e)), additionalContext: ["Go on"] }'),
    stop('const r = await next(e); r.block = "Go on"; return r'),
  ])
  verdicts('perTurn?', [
    stop('return JSON.parse(await $.fs.read("answer.json"))'),
    stop('return { ...(await next(e)), ...(await $.store.get("answer")) }'),
    stop('return { [e.key]: "Go on" }'),
    stop('const r = await next(e); Reflect.set(r, "block", "Go on"); return r'),
  ])
  verdicts('unattended', [`on('classic.SessionStart', () => ({ initialUserMessage: 'Go' }))`])
})

describe('what other plugins supply', () => {
  verdicts('never', [
    `on('engine.create', async (_, e, next) => ({ ...(await next(e)), hello: { say: () => 'hi' } })); START $.hello.say() })`,
    `START await $.tool.call({ tool: 'mcp__probe__own' }) })`,
  ])
  verdicts('asked?', [`COMMAND await $.oracle.ask({}) })`])
  verdicts('unattended?', [
    `START $.clock.every(1000, () => $.oracle.ask({})) })`,
    `START await $.mcp.call('oracle', 'ask') })`,
    `START await $.tool.call({ tool: 'mcp__oracle__ask' }) })`,
  ])
})

describe('callbacks that are stored', () => {
  const stored = (top, store, call) => [
    `COMMAND const job = () => SPEND; await job(); ${store} }); START $.clock.every(1000, async () => { ${call} }) })`,
    top,
  ]
  verdicts('unattended', [
    stored('let saved', 'saved = job', 'saved?.()'),
    stored('const jobs = []', 'jobs.push(job)', 'jobs.shift()()'),
    stored('let jobs = []', 'jobs = [...jobs, { job }]', 'for (const { job } of jobs.splice(0)) job()'),
    stored(
      'let jobs = []',
      'jobs = jobs.concat([job]).filter(Boolean).map(one => one)',
      'const [first, ...rest] = jobs; jobs = rest; first()',
    ),
    stored('const jobs = new Map()', 'jobs.set(e.args, job)', 'for (const [, run] of jobs) run()'),
    stored('const jobs = new Set()', 'jobs.add(job)', 'jobs.forEach(run => run())'),
    stored('const jobs = {}', 'jobs[e.args] = job', 'Object.values(jobs).at(0)()'),
    stored('const box = {}', 'Object.assign(box, { job })', 'box.job.call(null)'),
    stored('let saved', 'saved = job.bind(null)', 'saved()'),
    stored('', 'globalThis.saved = job', 'saved()'),
    stored('const { promise, resolve } = Promise.withResolvers()', 'resolve(job)', '(await promise)()'),
    stored('let saved', 'saved = Promise.resolve(job)', 'saved.then(run => run())'),
    stored(
      'class Queue { #all = []; add(job) { this.#all.push(job) } run() { this.#all[0]() } }; const q = new Queue()',
      'q.add(job)',
      'q.run()',
    ),
    stored(
      'class A { constructor(private job) {} run() { this.job() } }; class B extends A { run() { super.run() } }; let b',
      'b = new B(job)',
      'b.run()',
    ),
    stored('let saved; function keep() { saved = arguments[1] }', 'keep(0, job)', 'saved()'),
    stored('namespace Jobs { export const all = [] }', 'Jobs.all.push(job)', 'Jobs.all[0]()'),
  ])
  verdicts('unattended?', [
    stored('let saved', 'saved = new Proxy(job, {})', 'saved()'),
    stored('const box = JSON.parse("{}")', 'box.job = job', 'box.job()'),
    stored('const box = { get now() { return this.job() } }', 'box.job = job', 'box.now'),
    stored('let saved', 'saved = job', 'Reflect.apply(saved, null, [])'),
    stored('let saved', 'saved = { then: job }', 'await saved'),
    stored('let saved; function* steps(job) { yield job() }', 'saved = steps(job)', 'saved.next()'),
    stored('let saved', 'try { throw job } catch (thrown) { saved = thrown }', 'saved()'),
    `COMMAND next.signal.addEventListener('abort', () => SPEND) })`,
    `COMMAND const lost = () => SPEND })`,
  ])
  verdicts('asked', [
    [
      `COMMAND await safely(() => SPEND) }); START $.clock.every(1000, () => safely(() => $.fs.read('a'))) })`,
      `async function safely(work) { try { await work() } catch {} }`,
    ],
    [
      `COMMAND await actions($).ask() }); START $.clock.every(1000, () => actions($).poll()) })`,
      `const actions = $ => ({ ask: () => SPEND, poll: () => $.fs.read('a') })`,
    ],
    `COMMAND const table = { ask: () => SPEND }; await table[e.args]?.() })`,
  ])
})

test.each(Object.keys(METHODS).filter(method => METHODS[method].spends))('$.%s is spending', method => {
  expect(audit(`START await $.${method}({}) })`).paths).toMatchObject([
    { kind: 'spend', text: `session.start > $.${method}` },
  ])
})

describe('paths', () => {
  test('name each timer, helper and file on the way', () => {
    const { paths } = audit(`START\n$.clock.every(MINUTE, () => poll($)) })`, {
      top: `import { MINUTE, poll } from './lib/poll.ts'`,
      files: {
        'hooks/lib/poll.ts': `export const MINUTE = 60 * 1000\r\nexport async function poll($) {\r\nawait SPEND }`,
      },
    })
    expect(paths).toMatchObject([
      {
        kind: 'spend',
        class: 'unattended',
        periodMs: 60_000,
        text: 'session.start > every 60 s (mod.tsx:4) > poll (lib/poll.ts:2) > $.model.complete',
      },
    ])
    expect(paths[0].steps.at(-1)).toMatchObject({ file: expect.stringMatching(/poll\.ts$/), line: 3 })
  })

  test('name programs, hosts and files', () => {
    const { paths } = audit(
      "COMMAND await $.fs.write(`${e.args}/out.md`, ''); await $.http.fetch(`https://example.test/${e.args}`); await $.process.run(['git']) })",
    )
    expect(paths.map(({ kind, targets, text }) => [kind, ...targets, text])).toEqual([
      ['process', 'git', '/go > $.process.run'],
      ['host', 'example.test', '/go > $.http.fetch'],
      ['write', '…/out.md', '/go > $.fs.write'],
    ])
  })

  test.each([
    ["['sh', '-c', 'if [ -f a ]; then case $1 in ?|b*) git log 2>&1 | wc -l;; esac; fi']", ['git', 'wc']],
    ["['sh', '-c', 'f() { jq .; }; for x in a b; do cd $x && f <<E\\nsome text\\nE\\ndone # note']", ['jq']],
    ["['sh', '-c', 'ls | xargs -I {} sudo -u me du {}']", ['ls', 'du']],
    ["['env', 'A=1', 'timeout', '5', '/usr/bin/git']", ['git']],
    ["['powershell', '-Command', '$r = Get-Item x; if ($r.Count -gt 3) { [void]$r.Go() }']", ['get-item']],
  ])('name only the programs of %s', (argv, targets) => {
    expect(audit(`COMMAND await $.process.run(${argv}) })`).paths).toMatchObject([{ kind: 'process', targets }])
  })

  test('spell a file once', () => {
    const home = "(await $.env.get('HOME')) ?? (e.isWindows ? e.profile : '') ?? '~'"
    const { paths } = audit(
      `COMMAND await $.fs.write((${home}) + '/.claude/./log.txt', ''); await $.fs.write($.plugin.root + '/a', '') })`,
    )
    expect(paths.map(({ targets }) => targets)).toEqual([['…/.claude/log.txt'], ['<plugin>/a']])
  })

  test('include the hooks that hooks.json declares', () => {
    const hooks = {
      Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }],
      SessionStart: [{ hooks: [{ type: 'command', command: 'git fetch' }] }],
    }
    const { spend, paths } = audit('', { files: { 'hooks/hooks.json': JSON.stringify({ hooks }) } })
    expect([spend, ...paths.map(({ text }) => text)]).toEqual([
      'perTurn',
      'classic.Stop > prompt hook',
      'classic.SessionStart > command hook',
    ])
  })
})

describe('the shipped mods', () => {
  test.each(['mods/longrun', 'mods/quote', 'templates/starter-mod'])('%s never spends', dir => {
    expect(inspect(path.join(ROOT, dir)).audit.spend).toBe('never')
  })

  test('wake spends on one path', () => {
    const { isUnsure, paths } = inspect(path.join(ROOT, 'mods/wake')).audit
    expect(isUnsure).toBe(false)
    expect(paths.filter(({ kind }) => kind === 'spend').map(({ steps }) => steps.map(({ label }) => label))).toEqual([
      ['session.start', 'every 2 s', 'checkWatches', 'wake', '$.prompt.submit'],
    ])
  })
})
