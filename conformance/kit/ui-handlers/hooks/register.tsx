import type { Register } from 'claude-code'

export const register: Register = on => {
  let said = 'nothing'
  let draws = 0

  on('fs.read', () => ({ value: 'from its own hook' }))
  on('command.run', $ => ($.ui.invalidate('ui.render'), { text: `${draws}` }))

  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Button, Select, Text } = $.ui.resolve(e)
    const saying = (work: () => Promise<unknown>) => async () => {
      said = await work().then(JSON.stringify, error => `rejected: ${error.message}`)
      $.ui.invalidate('ui.render')
    }
    draws += 1
    if (e.props.title === 'bad') return <Box flexDirection={'up' as any} />
    return (
      <Box>
        <Text>{said}</Text>
        <Button key="read" label="Read" onPress={saying(() => $.fs.read('a'))} />
        <Button key="ask" label="Ask" onPress={saying(() => $.ui.ask('Go on?', { options: ['Later'], header: 'Desk' }))} />
        <Button key="fill" label="Fill" onPress={saying(() => $.prompt.fill({ text: 'hi' }))} />
        <Button key="focus" label="Focus" onPress={saying(() => $.ui.focus({ requestId: e.requestId, key: 'ask' }))} />
        <Button key="fail" label="Fail" onPress={() => Promise.reject(new Error('jammed'))} />
        <Button key="twin" label="One" onPress={() => {}} />
        <Button key="twin" label="Two" onPress={() => {}} />
        <Select key="size" options={[{ value: 's' }]} onSelect={saying(async () => 'picked')} />
      </Box>
    )
  })

  on('ui.render', { component: 'ContextMenu' }, ($, e) => $.ui.resolve(e).Text({ children: 'row' }))
}
