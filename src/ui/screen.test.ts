import { describe, expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

/** `/m BODY` is not possible without eval, so each test gives the body of its command. */
async function open(body, { surface = 'terminal', others = [], ...parts } = {}) {
  const opened = await openSession([commandMod('m', body, parts), ...others], { surface })
  const events = []
  opened.session.screen.listen(event => events.push(event))
  const run = async (line = '/m') => {
    const { value, error } = await opened.ask(line)
    return error ?? value
  }
  const settled = async () => await opened.session.kernel.scheduler.settled()
  return { ...opened, screen: opened.session.screen, events, run, settled }
}

describe('with no surface', () => {
  test('calls get the answers of a headless run', async () => {
    const { run } = await open(
      `return [
        await $.ui.open({ id: 'a' }), await $.ui.open({ id: 'b', wait: true }), await $.ui.panes(),
        await $.ui.copy({ text: 'x' }), await $.ui.notify('x'), await $.ui.selection(),
        await $.ui.focus({ requestId: 'a', key: 'k' }), await $.prompt.fill({ text: 'x' }), await $.prompt.read(),
        await $.ui.ask('Go?').catch(error => error.message),
      ]`,
      { surface: null },
    )
    const unplaced = { isPlaced: false, reason: expect.stringMatching(/^no-surface/) }
    expect(await run()).toEqual([
      unplaced,
      unplaced,
      [{ id: 'a', title: 'a', isShown: false, isFocused: false, isPlaced: false }],
      { isCopied: false, reason: 'no-surface' },
      { isSent: false, reason: 'no-surface' },
      null,
      { deny: expect.stringMatching(/^no-surface/) },
      { isFilled: false, refusal: 'no_composer', text: '', cursor: 0 },
      { text: '', cursor: 0 },
      expect.stringContaining('no tool named "AskUserQuestion"'),
    ])
  })

  test('lines are heard in order, and no toast is kept', async () => {
    const { run, events, screen } = await open(`$.ui.log(5); $.ui.status('s'); $.ui.toast('t')`, { surface: null })
    await run()
    expect(events).toEqual([
      { kind: 'log', plugin: 'm', text: '5', to: 'transcript' },
      { kind: 'status', plugin: 'm', text: 's' },
      { kind: 'toast', plugin: 'm', text: 't', timeoutMs: 4000 },
    ])
    expect(screen.toasts.list).toEqual([])
  })
})

describe('panes', () => {
  const opening = `return $.ui.open({ id: e.args, focus: true })`

  test('one that the person asked for is placed at any width, and the last is in front', async () => {
    const { run, screen } = await open(opening)
    screen.panes.resize(40)
    expect(await run('/m a')).toEqual({ isPlaced: true })
    await run('/m b')
    expect(screen.panes.list).toMatchObject([
      { id: 'a', isShown: false },
      { id: 'b', isShown: true },
    ])
    await screen.closePane('b')
    expect(screen.panes.list).toMatchObject([{ id: 'a', isShown: true }])
  })

  test('one that a timer opened waits for 144 columns', async () => {
    const { screen, advance } = await open('', { start: `$.clock.after(10, () => $.ui.open({ id: 'a' }))` })
    screen.panes.resize(143)
    await advance(10)
    expect(screen.panes.list).toMatchObject([{ isPlaced: false, isShown: false }])
    screen.panes.resize(144)
    expect(screen.panes.list).toMatchObject([{ isPlaced: true, isShown: true }])
  })

  test('it takes the keys only over an empty prompt', async () => {
    const { run, screen } = await open(opening)
    screen.setDraft({ text: 'typing', cursor: 6 })
    await run('/m a')
    expect(screen.panes.list[0].isFocused).toBe(false)
    screen.setDraft({ text: '', cursor: 0 })
    await run('/m a')
    expect(screen.panes.list[0].isFocused).toBe(true)
  })

  test('another mod can neither take, close nor list it', async () => {
    const body = `const why = error => error.message
      return [await $.ui.open({ id: 'a' }).catch(why), await $.ui.close({ id: 'a' }).catch(why), await $.ui.panes()]`
    const { run } = await open(opening, { others: [commandMod('other', body)] })
    await run('/m a')
    const refusal = expect.stringContaining('belongs to m')
    expect(await run('/other')).toEqual([refusal, refusal, []])
  })

  test("a hook may refuse the person's close", async () => {
    const { run, screen } = await open(opening, { hooks: `on('ui.close', () => ({ deny: 'unsaved' }))` })
    await run('/m a')
    await screen.closePane('a')
    expect(screen.panes.list).toHaveLength(1)
  })

  test('a wait ends with the value that the close gave', async () => {
    const { run } = await open(`const closed = $.ui.open({ id: 'a', wait: true })
      await $.ui.close({ id: 'a', value: 7 })
      return closed`)
    expect(await run()).toEqual({ isPlaced: true, origin: { kind: 'plugin' }, value: 7 })
  })

  test('a mod may have 100', async () => {
    const { run, screen } = await open(`for (let n = 0; ; n++) await $.ui.open({ id: 'p' + n })`)
    expect(await run()).toContain('100 panes')
    expect(screen.panes.list).toHaveLength(100)
  })
})

describe('toasts', () => {
  const texts = screen => screen.toasts.list.map(toast => toast.text)

  test('each leaves at its time, and a key replaces or removes a line', async () => {
    const { run, screen, advance } = await open(`$.ui.toast('short', { timeoutMs: 100 })
      for (const text of ['old', 'new']) $.ui.toast(text, { place: 'bar', key: 'kept' })
      for (const text of ['gone', undefined]) $.ui.toast(text, { place: 'bar', key: 'removed' })`)
    await run()
    expect(texts(screen)).toEqual(['short', 'new'])
    await advance(100)
    expect(texts(screen)).toEqual(['new'])
    await advance(3900)
    expect(texts(screen)).toEqual([])
  })

  test('they wait behind a pane that holds them', async () => {
    const { run, screen, advance } = await open(`await $.ui.open({ id: 'a', holdToasts: true }); $.ui.toast('t')`)
    await run()
    await advance(60_000)
    expect(texts(screen)).toEqual([])
    await screen.closePane('a')
    expect(texts(screen)).toEqual(['t'])
  })

  test("one mod's flood does not push out another's", async () => {
    const flood = commandMod('flood', `for (let n = 0; n < 500; n++) $.ui.toast('noise')`)
    const { run, screen } = await open(`$.ui.toast('signal')`, { others: [flood] })
    await run()
    await run('/flood')
    expect([screen.toasts.list.length, texts(screen)[0]]).toEqual([50, 'signal'])
  })
})

describe('the prompt', () => {
  test.each([
    ['replace', 'X', 1],
    ['append', 'abX', 3],
    ['insert', 'aXb', 2],
  ])('fill can %s', async (mode, text, cursor) => {
    const { run, screen } = await open(`return $.prompt.fill({ text: 'X', mode: e.args })`)
    screen.setDraft({ text: 'ab', cursor: 1 })
    expect(await run(`/m ${mode}`)).toEqual({ isFilled: true, text, cursor })
    expect(screen.draft).toEqual({ text, cursor })
  })

  test('questions come one at a time, and no fill goes under one', async () => {
    const { run, screen } = await open(`const asked = [$.ui.ask('One?', ['a', 'b']), $.ui.ask('Two?').catch(() => 'no')]
      return [await $.prompt.fill({ text: 'x' }), ...(await Promise.all(asked))]`)
    const running = run()
    await expect.poll(() => screen.question?.question).toBe('One?')
    screen.question.answer('b')
    expect(screen.question).toMatchObject({ plugin: 'm', question: 'Two?', options: ['Yes', 'No'] })
    screen.question.dismiss()
    expect(await running).toEqual([{ isFilled: false, refusal: 'dialog', text: '', cursor: 0 }, 'b', 'no'])
  })

  test("what follows an answer to a timer's question was asked for", async () => {
    const start = `$.clock.after(1, async () => { await $.ui.ask('Go?'); await $.session.id() })`
    const { screen, advance, settled, records } = await open('', { start })
    await advance(1)
    screen.question.answer('Yes')
    await settled()
    expect(records.findLast(record => record.method === 'session.id').cause.classFor('m')).toBe('asked')
  })
})

test('a reload keeps what a mod put up, and turning it off takes all down', async () => {
  const body = `$.ui.status('s'); $.ui.toast('t'); await $.ui.open({ id: 'a' }); $.ui.ask('Go?').catch(() => {})`
  const { run, screen, session, settled } = await open(body)
  const counts = () => [
    screen.statuses.size,
    screen.toasts.list.length,
    screen.panes.list.length,
    screen.question?.question,
  ]
  await run()
  await session.reload()
  expect(counts()).toEqual([1, 1, 1, undefined])
  await run()
  await settled()
  expect(counts()).toEqual([1, 2, 1, 'Go?'])
  session.kernel.unload(session.kernel.mods[0], 'disabled')
  expect(counts()).toEqual([0, 0, 0, undefined])
})
