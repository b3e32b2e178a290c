import { expect, test } from 'claude-code/testing'

const HEARD_BY = {
  prepend: 'prepend-ear append-ear builtin-ear test',
  user: 'prepend-ear user-ear append-ear builtin-ear test',
  append: 'prepend-ear append-ear builtin-ear test',
  builtin: 'prepend-ear user-ear append-ear builtin-ear test',
}

const ears = Object.keys(HEARD_BY).map(tier => ({
  name: `${tier}-ear`,
  tier,
  register(on) {
    on('fs.read', async ($, e, next) => ({ value: `${$.plugin.name} ${(await next(e)).value}` }))
  },
}))

for (const [tier, heardBy] of Object.entries(HEARD_BY)) {
  const caller = {
    name: 'caller',
    tier,
    register(on) {
      on('command.run', async $ => ({ text: await $.fs.read('a') }))
    },
  }
  test(`who hears a call from the ${tier} tier`, { plugins: [...ears, caller] }, async ($, on) => {
    on('fs.read', () => ({ value: 'test' }))
    expect((await $.command.run({ command: 'read', args: '' })).text).toBe(heardBy)
  })
}
