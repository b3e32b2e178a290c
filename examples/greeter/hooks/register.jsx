const LANGUAGES = ['English', 'French'].map(value => ({ value, label: value }))

export function register(on) {
  let language = 'English'

  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'greet', description: 'Draft a greeting' })
    return next(e)
  })

  on('command.run', { command: 'greet' }, async $ => {
    await $.ui.open({ id: 'form', title: 'Greeting' })
    return { text: 'Fill in the form' }
  })

  on('ui.render', { component: 'Pane', requestId: 'form' }, ($, e) => {
    const { Box, Input, Select, Text } = $.ui.resolve(e)
    function choose(value) {
      language = value
      $.ui.invalidate('ui.render')
    }
    return (
      <Box flexDirection="column">
        <Text>Greet in {language}</Text>
        <Select key="language" options={LANGUAGES} onSelect={choose} />
        <Input key="name" onSubmit={name => $.prompt.fill({ text: `Greet ${name} in ${language}` })} />
      </Box>
    )
  })

  on('ui.render', { component: 'AssistantMessage' }, (_, e, next) =>
    next({ ...e, props: { ...e.props, text: `${e.props.text} (in ${language})` } }),
  )
}
