import { expect, test } from 'claude-code/testing'
import type { Plugin } from 'claude-code/testing'

const mount = ($: any, requestId: string, plugin = 'notes') =>
  $.ui.mount({ plugin, surface: 'desktop', component: 'Pane', requestId, props: {} })
const texts = async (ui: any) => (await ui.findAll({ type: 'Text' })).map((found: any) => found.text)

const reader: Plugin = {
  name: 'reader',
  register(on) {
    on('ui.render', { component: 'Pane', requestId: 'shelf' }, async ($: any, e) => {
      const { Box, Button } = $.ui.resolve(e)
      const footer = <Button key="share" label="Share" onPress={() => $.ui.toast('shared')} />
      const card = await $.ui.render({ plugin: 'notes', component: 'card', requestId: 'n1', props: { title: 'Tea', footer } })
      return <Box>{card}</Box>
    })
  },
}

test("a component is drawn on its caller's surface, under its caller's id", async $ => {
  expect(await texts(await mount($, 'own'))).toEqual(['Milk in own on desktop'])
})

test('another plugin draws it, and each control stays with its author', { plugins: [reader] }, async ($, on) => {
  const toasts: string[] = []
  on('ui.toast', (_, e) => (toasts.push(e.text), { value: undefined }))
  const ui = await mount($, 'shelf', 'reader')
  expect(await texts(ui)).toEqual(['Tea in n1 on desktop'])
  await ui.press({ key: 'share' })
  await ui.press({ key: 'pin', plugin: 'notes' })
  expect(toasts).toEqual(['shared', 'pinned in Pane'])
})

test(
  'its owner runs last, so a plugin listed later can wrap it',
  {
    plugins: [
      {
        name: 'framer',
        register(on) {
          on('ui.render', { plugin: 'notes', component: 'card' } as any, async ($, e: any, next: any) => {
            const { Box, Text } = $.ui.resolve(e) as any
            return (
              <Box>
                <Text>frame</Text>
                {await next({ ...e, props: { ...e.props, title: 'Oat milk' } })}
              </Box>
            )
          })
        },
      },
    ],
  },
  async $ => {
    expect(await texts(await mount($, 'own'))).toEqual(['frame', 'Oat milk in own on desktop'])
  },
)

test('a hook that names no plugin does not hear it', async ($, on) => {
  const heard: string[] = []
  on('ui.render', (_, e, next) => (heard.push(e.component), next(e)))
  await mount($, 'missing')
  expect(heard).toEqual([])
})

test('a component that nobody draws, or draws badly, is an empty Box', async $ => {
  for (const id of ['missing', 'broken']) {
    expect(await (await mount($, id)).drawn()).toMatchObject({ type: 'Box', children: [] })
  }
})

test('it cannot be drawn outside a render hook', async $ => {
  expect((await $.command.run({ command: 'notes', args: '' } as any)).text).toBe('refused')
})

test('it cannot be mounted', async $ => {
  await expect($.ui.mount({ plugin: 'notes', surface: 'terminal', component: 'card', props: {} } as any)).rejects.toThrow(
    'component',
  )
})
