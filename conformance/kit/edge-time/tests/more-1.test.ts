import { expect, mock, test } from 'claude-code/testing'

test(
  'a timer cancelled in its own tick stops',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            let ticks = 0
            const timer = $.clock.every(10, () => {
              $.ui.log(String(++ticks))
              if (ticks === 2) timer.cancel()
            })
            return { text: JSON.stringify(Object.keys(timer)) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push([e.text, clock.now()]), { value: undefined }))
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(100)
    expect(JSON.parse(text)).toEqual(['cancel'])
    expect(JSON.parse(JSON.stringify(heard))).toEqual([
      ['1', 10],
      ['2', 20],
    ])
  },
)

test(
  'timers and sleeps due together fire in the order that they were set',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.sleep(10).then(() => $.ui.log('sleep'))
            $.clock.every(10, () => $.ui.log('every'))
            $.clock.after(10, () => {
              $.ui.log('after')
              $.clock.after(0, () => $.ui.log('nested'))
            })
            $.clock.after(20, () => $.ui.log('later'))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(20)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['sleep', 'every', 'after', 'nested', 'later', 'every'])
  },
)

test(
  'a fraction of a millisecond is heard as given',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.after(0.5, () => {})
            $.clock.every(0.5, () => {})
            $.clock.every(2.5, () => {})
            return { text: JSON.stringify(await $.clock.sleep(1.5)) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('clock.after', (_, e) => (heard.push(e), { deny: 'no' }))
    on('clock.every', (_, e) => (heard.push(e), { deny: 'no' }))
    on('clock.sleep', (_, e) => (heard.push(e), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(JSON.stringify(heard))).toEqual([{ ms: 0.5 }, { ms: 1 }, { ms: 2.5 }, { ms: 1.5 }])
  },
)

test(
  "a hook can stretch another plugin's period",
  {
    plugins: [
      {
        name: 'other',
        register(on) {
          on('clock.every', ($, e, next) => next({ ms: e.ms * 3 }))
        },
      },
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.every(10, async () => $.ui.log(String(await $.clock.now())))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(70)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['30', '60'])
  },
)

test(
  'cancelling a timer aborts the hook that holds it',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            const timer = $.clock.after(10, () => {})
            await $.session.id()
            timer.cancel()
            return { text: JSON.stringify(await $.session.id()) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    on('session.id', () => ({ value: 's' }))
    on(
      'clock.after',
      (_, e, next) =>
        new Promise(resolve =>
          next.signal.addEventListener('abort', () => (heard.push('aborted'), resolve({ deny: 'x' }))),
        ),
    )
    const { text } = await $.skill.prompt({ skill: 'probe', text: '' })
    expect(JSON.parse(text)).toEqual('s')
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['aborted'])
  },
)

test(
  'a tick gets no arguments',
  {
    plugins: [
      {
        name: 'p',
        register(on) {
          on('skill.prompt', async ($, e, next) => {
            $.clock.after(1, (...args) => $.ui.log(String(args.length)))
            return { text: JSON.stringify(null) ?? 'null' }
          })
        },
      },
    ],
  },
  async ($, on) => {
    const heard = []
    const clock = mock.clock(on)
    on('ui.log', (_, e) => (heard.push(e.text), { value: undefined }))
    await $.skill.prompt({ skill: 'probe', text: '' })
    await clock.advance(1)
    expect(JSON.parse(JSON.stringify(heard))).toEqual(['0'])
  },
)
