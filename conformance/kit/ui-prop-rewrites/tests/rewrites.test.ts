import { expect, test } from 'claude-code/testing'
import { OUTCOMES } from './outcomes.ts'
import { PROPS } from './props.ts'

function another(value) {
  if (typeof value === 'object') return Array.isArray(value) ? ['x'] : { ...value, z: 1 }
  return typeof value === 'boolean' ? !value : value + 1
}

for (const [component, props] of Object.entries(PROPS)) {
  test(component, { timeoutMs: 60_000 }, async ($, on) => {
    let arrived
    let isRefused
    on('ui.log', () => ({ value: void (isRefused = true) }))
    on('ui.render', { component }, (_, e, next) => {
      arrived = e.props
      return next(e)
    })
    const outcomes = []
    for (const [name, value] of Object.entries(props)) {
      const values = [another(value), typeof value === 'number' ? 'x' : 7, null]
      let letters = ''
      for (const change of [...values.map(each => ({ set: { [name]: each } })), { drop: name }]) {
        isRefused = false
        const requestId = JSON.stringify(change)
        await (await $.ui.mount({ plugin: 'rw', surface: 'terminal', component, requestId, props })).unmount()
        letters += isRefused ? '-' : JSON.stringify(arrived[name]) === JSON.stringify(value) ? 'K' : 'Y'
      }
      outcomes.push(`${name}:${letters}`)
    }
    expect(outcomes.join(' ')).toBe(OUTCOMES[component])
  })
}

const anyComponent = {
  name: 'any',
  register(on) {
    on('ui.render', { component: /./ }, (_, e, next) => next(e))
  },
}

test('a matcher that takes PermissionRequest refuses the load', { plugins: [anyComponent] }, async $ => {
  const site = { plugin: 'rw', surface: 'terminal', component: 'SessionMode', requestId: '{}', props: { modes: [] } }
  await expect($.ui.mount(site)).rejects.toThrow('PermissionRequest')
})
