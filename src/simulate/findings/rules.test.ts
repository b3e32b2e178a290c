import { describe, expect, test } from 'vitest'
import {
  CLEAR,
  command,
  PROMPTS,
  RELOAD,
  ref,
  register,
  run,
  SECOND_SESSION,
  SLOW,
  start,
  WATCH,
} from '../../../test/support/simulate.ts'

// In each faulty mod, `// here` marks the line that the finding must name.
const CASES = [
  {
    rule: 'tick-throws',
    when: 'a tick rejects',
    faulty: start(`$.clock.every(60000, async () => {
      JSON.parse('{') // here
    })`),
    repaired: start(`$.clock.every(60000, async () => { try { JSON.parse('{') } catch { $.ui.status('stale') } })`),
  },
  {
    rule: 'tick-throws',
    when: 'work that a tick did not await rejects',
    faulty: start(`const poll = async () => { await $.clock.now()
      throw new Error('boom') // here
    }
    setInterval(() => { void poll() }, 60000)`),
    repaired: start(`const poll = async () => { throw new Error('boom') }
    setInterval(() => { poll().catch(() => {}) }, 60000)`),
  },
  {
    rule: 'overlapping-ticks',
    when: 'a process is slower than the period',
    events: [SLOW],
    faulty: start(`$.clock.every(10000, () => $.process.run(['git', 'status'])) // here`),
    repaired: start(`let isBusy = false
    $.clock.every(10000, async () => {
      $.ui.status(String(await $.clock.now()))
      if (isBusy) return
      isBusy = true
      try { await $.process.run(['git', 'status']) } finally { isBusy = false }
    })`),
  },
  {
    rule: 'overlapping-ticks',
    when: 'two steps are slower than the period only together',
    events: [SLOW],
    faulty: start(`$.clock.every(30000, async () => { // here
      await $.process.run(['git', 'fetch'])
      await $.process.run(['git', 'status'])
    })`),
    repaired: start(`$.clock.every(30000, async () => {
      await $.process.run(['git', 'fetch'], { timeoutMs: 10000 }).catch(() => {})
      await $.process.run(['git', 'status'], { timeoutMs: 10000 }).catch(() => {})
    })`),
  },
  {
    rule: 'overlapping-ticks',
    when: 'a tick awaits a timeout',
    faulty: start(`$.clock.every(10000, () => new Promise(done => setTimeout(done, 15000))) // here`),
    repaired: start(`$.clock.every(10000, async () => { setTimeout(() => $.ui.status('later'), 15000) })`),
  },
  {
    rule: 'timer-pileup',
    when: 'each turn sets another',
    events: [PROMPTS],
    faulty: `on('turn.complete', ($, e, next) => {
      $.clock.every(60000, () => {}) // here
      return next(e) })`,
    repaired: `let timer
    on('turn.complete', ($, e, next) => {
      const old = timer
      timer = $.clock.every(60000, () => {})
      old?.cancel()
      return next(e) })`,
  },
  {
    rule: 'timer-pileup',
    when: 'each command starts another chain of one-shot timers',
    events: [{ ...WATCH, every: '20m' }],
    faulty: `${start(register('watch'))}
    ${command('watch', `const loop = () => $.clock.after(5000, loop) // here\nloop()`)}`,
    repaired: `let timer
    ${start(register('watch'))}
    ${command('watch', `const loop = () => { timer = $.clock.after(5000, loop) }\ntimer?.cancel()\nloop()`)}`,
  },
  {
    rule: 'unattended-spend',
    when: 'a timer asks the model',
    events: [WATCH],
    faulty: start(`$.clock.every(600000, () => $.model.complete({ model: 'haiku', prompt: 'news?' })) // here`),
    repaired: `${start(register('watch'))}
    ${command('watch', `await $.model.complete({ model: 'haiku', prompt: 'news?' })`)}`,
  },
  {
    rule: 'unattended-spend',
    when: 'a timer starts an agent as a process',
    faulty: start(`$.clock.every(600000, () => $.process.run(['claude', '-p', 'news?'])) // here`),
    repaired: start(`$.clock.every(600000, () => $.process.run(['pgrep', 'claude']))`),
  },
  {
    rule: 'prompt-loop',
    when: 'each turn submits the next',
    events: [{ at: '1m', prompt: 'begin' }],
    also: ['unattended-spend'],
    faulty: `on('turn.complete', ($, e, next) => {
      $.clock.after(60000, () => $.prompt.submit({ text: 'keep going' })) // here
      return next(e) })`,
    repaired: `let isOwn = false
    on('turn.complete', ($, e, next) => {
      isOwn = !isOwn
      if (isOwn) $.clock.after(60000, () => $.prompt.submit({ text: 'keep going' }))
      return next(e) })`,
  },
  {
    rule: 'store-growth',
    when: 'a list is never trimmed',
    faulty: start(`$.clock.every(30000, async () => {
      await $.store.set('log', [...((await $.store.get('log')) ?? []), Date.now()]) // here
    })`),
    repaired: start(`$.clock.every(30000, async () => {
      await $.store.set('log', [...((await $.store.get('log')) ?? []), Date.now()].slice(-100))
    })`),
  },
  {
    rule: 'store-growth',
    when: 'each tick has a key of its own',
    faulty: start(`$.clock.every(30000, () => $.store.set('seen-' + Date.now(), true)) // here`),
    repaired: start(`let count = 0\n$.clock.every(30000, () => $.store.set('count', ++count))`),
  },
  {
    rule: 'lost-store-write',
    when: 'two sessions read, add and write',
    events: [SECOND_SESSION],
    faulty: start(`$.clock.every(60000, async () => {
      const count = (await $.store.get('count')) ?? 0
      await $.store.set('count', count + 1) // here
    })`),
    repaired: start(`$.clock.every(60000, async () => {
      for (;;) {
        const { value = 0, version } = await $.store.get('count', { isVersioned: true })
        if ((await $.store.set('count', value + 1, { ifVersion: version })).isSet) return
      }
    })`),
  },
  {
    rule: 'lost-store-write',
    when: 'a session saves a copy that it read long ago',
    events: [{ at: '10m7s', open: true }],
    faulty: start(`const seen = (await $.store.get('seen')) ?? {}
    const id = await $.session.id()
    $.clock.every(60000, () => $.store.set('seen', { ...seen, [id]: Date.now() })) // here`),
    repaired: start(`await $.store.get('cache')
    $.clock.every(60000, () => $.store.set('cache', { at: Date.now(), price: Math.random().toFixed(2) }))`),
  },
  {
    rule: 'lost-store-write',
    when: 'two steps of one session run side by side',
    faulty: start(`await $.store.set('count', 1)
    const add = async () => $.store.set('count', (await $.store.get('count')) + 1) // here
    await Promise.all([add(), add()])`),
    repaired: start(`await $.store.set('count', 1)
    const add = async () => $.store.set('count', (await $.store.get('count')) + 1)
    await add()
    await add()`),
  },
  {
    rule: 'timer-lost-on-reload',
    when: 'a command set it',
    events: [WATCH, RELOAD],
    faulty: `${start(`${register('watch')}\n$.clock.every(1000, () => {})`)}
    ${command('watch', '$.clock.every(60000, () => {}) // here')}`,
    repaired: `${start(`${register('watch')}
      if ((await $.state.get(${ref('isOn')})).value) $.clock.every(60000, () => {})`)}
    ${command('watch', `await $.state.set(${ref('isOn')}, true)\n$.clock.every(60000, () => {})`)}`,
  },
  {
    rule: 'timer-lost-on-reload',
    when: 'it was a deadline',
    events: [WATCH, RELOAD],
    faulty: `${start(register('watch'))}
    ${command('watch', `$.clock.after(1500000, () => $.ui.toast('time')) // here`)}`,
    repaired: `${start(`${register('watch')}
      const { value: due } = await $.state.get(${ref('due')})
      if (due) $.clock.after(due - Date.now(), () => $.ui.toast('time'))`)}
    ${command('watch', `await $.state.set(${ref('due')}, Date.now() + 1500000)\n$.clock.after(1500000, () => $.ui.toast('time'))`)}`,
  },
  {
    rule: 'timer-lost-on-reload',
    when: 'it was a loop of sleeps',
    events: [WATCH, RELOAD, { ...RELOAD, at: '20m20s' }],
    faulty: `${start(`${register('watch')}\n$.clock.after(0, () => {})`)}
    ${command('watch', 'void (async () => { for (;;) await $.clock.sleep(7000) })() // here')}`,
    repaired: `${start(`${register('watch')}
      if ((await $.state.get(${ref('isOn')})).value) void (async () => { for (;;) await $.clock.sleep(7000) })()`)}
    ${command('watch', `await $.state.set(${ref('isOn')}, true)\nvoid (async () => { for (;;) await $.clock.sleep(7000) })()`)}`,
  },
  {
    rule: 'stuck-after-reload',
    when: 'a lock with a time in it never runs out',
    events: [{ at: '5m', during: ['process.*'], reload: true }],
    faulty: `const lock = atom(${ref('lock')}, null)
    ${start(`$.clock.every(60000, async () => {
      if (await read($, lock)) return
      await update($, lock, () => Date.now()) // here
      await $.process.run(['gh'])
      await update($, lock, () => null)
    })`)}`,
    repaired: `const lock = atom(${ref('lock')}, null)
    ${start(`$.clock.every(60000, async () => {
      if (Date.now() - (await read($, lock)) < 600000) return
      await update($, lock, () => Date.now())
      await $.process.run(['gh'])
      await update($, lock, () => null)
    })`)}`,
  },
  {
    rule: 'stuck-after-reload',
    when: 'a busy flag is in the state',
    events: [{ at: '20m', slow: SLOW.slow }, RELOAD],
    faulty: start(`$.clock.every(60000, async () => {
      if ((await $.state.get(${ref('busy')})).value) return
      await $.state.set(${ref('busy')}, true) // here
      try { await $.process.run(['gh']) } finally { await $.state.set(${ref('busy')}, false) }
    })`),
    repaired: start(`await $.state.set(${ref('busy')}, false)
    $.clock.every(60000, async () => {
      if ((await $.state.get(${ref('busy')})).value) return
      await $.state.set(${ref('busy')}, true)
      try { await $.process.run(['gh']) } finally { await $.state.set(${ref('busy')}, false) }
    })`),
  },
  {
    rule: 'stale-after-clear',
    when: 'a timer reads what only the start wrote',
    events: [CLEAR],
    also: ['garbled-text'],
    faulty: start(`await $.state.set(${ref('cwd')}, e.cwd) // here
    $.clock.every(60000, async () => $.ui.status(String((await $.state.get(${ref('cwd')})).value)))`),
    repaired: `${start(`await $.state.set(${ref('cwd')}, e.cwd)
    $.clock.every(60000, async () => $.ui.status(String((await $.state.get(${ref('cwd')})).value)))`)}
    on('classic.SessionStart', async ($, e, next) => { await $.state.set(${ref('cwd')}, e.cwd); return next(e) })`,
  },
  {
    rule: 'stale-after-clear',
    when: "the start wrote something other than the atom's default",
    events: [CLEAR],
    faulty: `const mode = atom(${ref('mode')}, 'idle')
    ${start(`await update($, mode, () => 'ready') // here\n$.clock.every(60000, async () => $.ui.status(await read($, mode)))`)}`,
    repaired: `const mode = atom(${ref('mode')}, 'idle')
    ${start(`await update($, mode, () => 'idle')\n$.clock.every(60000, async () => $.ui.status(await read($, mode)))`)}`,
  },
  {
    rule: 'start-aborted',
    when: "a command's name is taken",
    faulty: start(`${register('status')} // here\n$.clock.every(60000, () => {})`),
    repaired: start(`${register('status')}.catch(() => {})\n$.clock.every(60000, () => {})`),
  },
  {
    rule: 'runaway',
    when: 'a timer sets itself again at once',
    faulty: start(`const loop = () => $.clock.after(0, loop) // here\nloop()`),
    repaired: start(`const loop = () => $.clock.after(1000, loop)\nloop()`),
  },
]

describe.each(CASES)('$rule when $when', ({ rule, faulty, repaired, events, also = [] }) => {
  test('is found on its line', async () => {
    const { findings, markedLine } = await run(faulty, { for: '2h', events })
    expect(findings.filter(finding => !also.includes(finding.rule))).toMatchObject([
      {
        rule,
        mod: 'probe',
        file: expect.stringMatching(/mod\.tsx$/),
        line: markedLine,
        fix: expect.stringMatching(/\w/),
      },
    ])
  })

  test('is not found in the repaired twin', async () => {
    const { findings, notes } = await run(repaired, { for: '2h', events })
    expect([...findings, ...notes.filter(note => note.rule !== 'made-up')]).toEqual([])
  })
})
