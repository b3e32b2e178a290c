// @ts-nocheck: stubs send only the fields that the mod reads
import { describe, expect, test } from 'claude-code/testing'
import { GOAL, MINUTE, NOON, PLAN, project, RUN } from './project.ts'

const HEADLINE = '2026-03-02-search · running · 2h 30m · 1/3 (33%)'
const textOf = async (pane, key) => (await pane.find({ key }))?.text

describe('/longrun', () => {
  test('opens the pane and prints a summary', async ($, on) => {
    const { start, run, seen } = project($, on)
    await start()
    expect(seen.commands).toEqual(['longrun'])
    expect(await run()).toBe(`${HEADLINE}\nObjective: Search is fast.\nNext: Build the index\nGit: main · 2 changed`)
    expect(seen.opened).toEqual(['longrun'])
    expect(seen.processes[0].init).toMatchObject({ cwd: RUN, timeoutMs: 5000 })
  })

  test('speaks Portuguese', { options: { language: 'pt' } }, async ($, on) => {
    const { start, run } = project($, on)
    await start()
    expect(await run('atualizar')).toContain('rodando · 2h 30m · 1/3 (33%)\nObjetivo: Search is fast.')
    expect(await run('ajuda')).toBe('Uso: /longrun [atualizar | todas]')
  })

  test('says where it looked, and finds a run that starts later', async ($, on) => {
    const { start, headline, write, clock, seen } = project($, on, {})
    await start()
    expect(await headline()).toBe('No long run in /project/longrun')
    expect([seen.statuses, seen.processes]).toEqual([[], []])
    write('goal.md', GOAL)
    await clock.advance(30_000)
    expect(seen.statuses).toEqual(['2026-03-02-search · running · unknown'])
  })

  test('is silent about git outside a repository', async ($, on) => {
    const { start, run, engine } = project($, on)
    engine.git = ''
    await start()
    expect(await run()).not.toContain('Git')
  })

  test('leaves a taken name to its owner', async ($, on) => {
    const { start, run, engine, seen, clock } = project($, on)
    engine.takenNames = ['longrun']
    await start()
    await clock.advance(MINUTE)
    expect(seen.processes).toHaveLength(3)
    expect(seen.logs).toEqual(['/longrun is taken, so the panel is at /longrun-panel'])
    expect(await run()).toBe('the other /longrun')
    expect(await run('', 'longrun-panel')).toContain('1/3 (33%)')
  })

  test('all lists live sessions and prunes dead ones', async ($, on) => {
    const listing = minutes => ({ headline: `for ${minutes}`, folder: '/other', expiresAt: NOON + minutes * MINUTE })
    const stored = {
      'session:old': listing(-1),
      'session:dying': listing(1),
      'session:live': listing(9),
      'session:odd': 7,
    }
    const { start, run, store, clock } = project($, on, undefined, stored)
    await start()
    expect([...store.keys()]).toEqual(['session:dying', 'session:live', 'session:one'])
    await clock.advance(2 * MINUTE)
    expect(await run('all')).toBe(`for 9\n  /other\n${HEADLINE.replace('30m', '32m')} · this session\n  ${RUN}`)
    await $.session.end({ reason: 'other', sessionId: 'one' })
    expect([...store.keys()]).toEqual(['session:live'])
  })
})

describe('the folder', () => {
  const files = {
    '/project/longrun/2026-01-01-old/goal.md': GOAL,
    '/project/longrun/2026-02-01-new/goal.md': GOAL,
    '/project/longrun/2026-03-01-empty/plan.md': PLAN,
    '/project/longrun/template/goal.md': GOAL,
    '/outro projeto/longrun/2025-01-01-migração/goal.md': GOAL,
  }
  for (const [pasta, name] of [
    ['', '2026-02-01-new'],
    ['longrun/2026-01-01-old/', '2026-01-01-old'],
    ['/outro projeto', '2025-01-01-migração'],
    ['/outro projeto/longrun', '2025-01-01-migração'],
    ['/nowhere', 'No long run in /nowhere'],
  ]) {
    test(`pasta "${pasta}" gives ${name}`, { options: { pasta } }, async ($, on) => {
      const { start, headline } = project($, on, files)
      await start()
      expect((await headline()).split(' · ')[0]).toBe(name)
    })
  }
})

describe('the timer', () => {
  for (const [intervalo, ticks] of [
    [5, 12],
    [20, 3],
    [4, 2],
    [-1, 2],
  ]) {
    test(`intervalo ${intervalo} ticks ${ticks} times a minute`, { options: { intervalo } }, async ($, on) => {
      const { start, clock, seen } = project($, on)
      await start()
      await clock.advance(MINUTE)
      expect(seen.processes).toHaveLength(1 + ticks)
    })
  }

  test('stays single after a second start', async ($, on) => {
    const { start, clock, seen } = project($, on)
    await start()
    await start()
    await clock.advance(MINUTE)
    expect(seen.processes).toHaveLength(4)
  })

  test('reads only the files that changed, and refresh reads them all', async ($, on) => {
    const { start, clock, seen, write, run } = project($, on)
    await start()
    await clock.advance(MINUTE)
    write('plan.md', PLAN.replace('[ ]', '[x]'))
    await clock.advance(MINUTE)
    expect(seen.reads).toEqual(['goal.md', 'plan.md', 'plan.md'])
    expect(await run('refresh')).toContain('2/3 (67%)')
    expect(seen.reads).toHaveLength(5)
  })

  test('skips ticks while one is at work', async ($, on) => {
    const { start, clock, seen, engine } = project($, on)
    await start()
    engine.gitMs = 100_000
    await clock.advance(120_000)
    expect(seen.processes).toHaveLength(2)
    await clock.advance(30_000)
    expect(seen.processes).toHaveLength(3)
  })
})

describe('status', () => {
  test('a stall is told once, until it clears', async ($, on) => {
    const { start, clock, seen, write } = project($, on)
    await start()
    await clock.advance(29 * MINUTE)
    expect(seen.toasts).toEqual([])
    await clock.advance(10 * MINUTE)
    expect(seen.toasts).toEqual(['2026-03-02-search · idle · 3h 0m · 1/3 (33%)'])
    write('ciclo-2.log', 'working')
    await clock.advance(31 * MINUTE)
    expect(seen.statuses.map(line => line.split(' · ')[1])).toEqual(['running', 'idle', 'running', 'idle'])
    expect(seen.toasts).toHaveLength(2)
  })

  test('a session at work is not idle', async ($, on) => {
    const { start, clock, headline } = project($, on)
    await start()
    await clock.advance(20 * MINUTE)
    await $.tool.call({ tool: 'Bash', command: 'npm test' })
    await clock.advance(20 * MINUTE)
    expect(await headline()).toContain('running')
  })

  test('a finished run says so once, and its time stops', async ($, on) => {
    const { start, clock, seen, write, headline } = project($, on)
    await start()
    write('state.md', '# Estado — atualizado 2026-03-02 11:45\n## Funciona\nconcluído\n')
    await clock.advance(40 * MINUTE)
    expect(await headline()).toBe('2026-03-02-search · finished · 2h 15m · 1/3 (33%)')
    expect(seen.toasts).toHaveLength(1)
  })

  for (const [log, status] of [
    ['ciclo 1\n2026-03-02 11:00:00 PARADO: 3 ciclos sem avanço\r\n\r\n', 'stopped'],
    ['PARADO: teto\nciclo 1: começa\n', 'running'],
    ['CONCLUÍDO no ciclo 2\n', 'finished'],
  ]) {
    test(`the end of loop.log makes it ${status}`, async ($, on) => {
      const { start, headline } = project($, on, { 'goal.md': GOAL, 'loop.log': log })
      await start()
      expect((await headline()).split(' · ')[1]).toBe(status)
    })
  }
})

describe('files saved as UTF-16', () => {
  for (const isLittle of [true, false]) {
    test(`${isLittle ? 'little' : 'big'}-endian ones read like any other, and so does the end of a long log`, async ($, on) => {
      const utf16 = text =>
        Uint8Array.from(
          `\uFEFF${text}`.split('').flatMap(unit => {
            const pair = [unit.charCodeAt(0) >> 8, unit.charCodeAt(0) & 255]
            return isLittle ? pair.reverse() : pair
          }),
        )
      const texts = {
        'goal.md': GOAL,
        'plan.md': `${PLAN}- [ ] Revisão 🚀\n`,
        'loop.log': 'still working\n'.repeat(3000),
      }
      const { start, write, run } = project($, on, texts)
      await start()
      const expected = await run()
      for (const [name, text] of Object.entries(texts)) write(name, utf16(text))
      expect(await run()).toBe(expected)
      write('plan.md', utf16('- [x] Measure\n'))
      expect(await run()).toMatch(/1\/1 \(100%\)/)
    })
  }
})

describe('damaged files', () => {
  for (const [damage, text] of [
    ['emptied', ''],
    ['cut in a line', PLAN.slice(0, 32)],
    ['cut in a line after a tick', PLAN.replace('[ ]', '[x]').slice(0, 32)],
    ['cut in a box', '- [x] New\n- ['],
    ['rewritten as far as its title', '# Novo plano\n'],
    ['full of zeros', [...PLAN].join('\0')],
  ]) {
    test(`a plan ${damage} keeps its last good value`, async ($, on) => {
      const { start, write, run } = project($, on)
      await start()
      write('plan.md', text)
      expect(await run()).toMatch(/1\/3 \(33%\)[\s\S]*\nplan\.md /)
      write('plan.md', '- [x] Measure\n')
      expect(await run()).toMatch(/1\/1 \(100%\)[\s\S]*changed$/)
    })
  }

  test('a plan that stays without boxes is believed in the end', async ($, on) => {
    const { start, write, clock, headline } = project($, on)
    await start()
    write('plan.md', 'Starting over.\n')
    await clock.advance(6 * MINUTE)
    expect(await headline()).toMatch(/unknown$/)
  })

  test('a plan that cannot be read is unknown, not 0%', async ($, on) => {
    const { start, run } = project($, on, { 'goal.md': `${GOAL}- [ ] Tests pass\n`, 'plan.md/inside': '' })
    await start()
    expect(await run()).toMatch(/2h 30m · unknown\n[\s\S]*plan\.md cannot be read/)
  })

  test('a failing disk leaves the last reading', async ($, on) => {
    const { start, engine, headline } = project($, on)
    await start()
    engine.isDiskFailing = true
    expect(await headline()).toBe(HEADLINE)
  })

  test('files past the size limit are read in part', async ($, on) => {
    const filler = `${'x'.repeat(99_999)}\n`.repeat(50)
    const files = { 'goal.md': GOAL, 'plan.md': PLAN + filler, 'canal.md': `${filler}- the last word\n` }
    const { start, run, mount } = project($, on, files)
    await start()
    expect(await run()).toMatch(/1\/3[\s\S]*plan\.md is over 4 MB/)
    expect(await textOf(await mount(), 'channel')).toBe('Channelthe last word')
  })
})

describe('the pane', () => {
  for (const surface of ['terminal', 'desktop', 'mobile']) {
    test(`draws on ${surface}, open items first, and refreshes`, async ($, on) => {
      const { start, mount, write } = project($, on)
      write('progress.md', '| Hora | O quê |\n|---|---|\n| 2026-03-02 10:00 | Measured |\n')
      await start()
      const pane = await mount(surface)
      expect(await textOf(pane, 'head')).toContain('● running · 2h 30m')
      expect(await textOf(pane, 'bar')).toBe(`${'█'.repeat(13)}${'░'.repeat(27)} 1/3 (33%)`)
      expect(await textOf(pane, 'checklist')).toBe('Plan○ Build the index○ Switch over✓ Measure')
      expect(await textOf(pane, 'progress')).toBe('Progress10:00 Measured')

      write('plan.md', PLAN.replace('[ ]', '[x]'))
      await pane.press({ key: 'refresh' })
      expect(await textOf(pane, 'bar')).toContain('2/3 (67%)')
    })
  }

  test('follows the timer, and fits a long plan to its rows', async ($, on) => {
    const { start, mount, write, clock } = project($, on)
    await start()
    const pane = await mount('terminal', 15)
    write('plan.md', '- [ ] Step\n'.repeat(500))
    await clock.advance(30_000)
    expect(await textOf(pane, 'checklist')).toBe(`Plan${'○ Step'.repeat(4)}… and 496 more`)
  })

  test('has no empty bar for a run that finished without ticking', async ($, on) => {
    const { start, mount } = project($, on, { 'goal.md': `${GOAL}- [ ] Tests pass\n`, 'state.md': 'Concluido' })
    await start()
    const pane = await mount()
    expect(await textOf(pane, 'head')).toContain('✓ finished')
    expect(await pane.find({ key: 'bar' })).toBeUndefined()
  })
})
