import type { Register } from 'claude-code'

export const register: Register = on => {
  on('ui.render', { plugin: 'notes', component: 'card' } as any, ($, e: any) => {
    const { Box, Button, Text } = $.ui.resolve(e) as any
    if (e.props.isBroken) return <Box sparkle />
    return (
      <Box key="card">
        <Text>
          {e.props.title} in {e.requestId} on {e.surface}
        </Text>
        {e.props.footer}
        <Button key="pin" label="Pin" onPress={(press: any) => $.ui.toast(`pinned in ${press.component}`)} />
      </Box>
    )
  })

  on('ui.render', { component: 'Pane', requestId: ['own', 'broken', 'missing'] }, async ($: any, e) => {
    if (e.requestId === 'missing') return $.ui.render({ plugin: 'nobody', component: 'card', props: {} })
    const props = { title: 'Milk', isBroken: e.requestId === 'broken' }
    return $.ui.render({ plugin: 'notes', component: 'card', props })
  })

  on('command.run', async ($: any) => {
    const drawing = $.ui.render({ plugin: 'notes', component: 'card', props: {} })
    return { text: await drawing.then(() => 'drawn').catch(() => 'refused') }
  })
}
