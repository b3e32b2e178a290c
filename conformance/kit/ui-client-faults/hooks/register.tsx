import type { Register } from 'claude-code'

export const register: Register = on => {
  let fault = ''

  on('ui.fault', ($, e, next) => ((fault = `${e.element} ${e.module} ${e.phase} ${e.reason}`), next(e)))

  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Client, Text } = $.ui.resolve(e as any) as any
    if (fault) return <Text>{fault}</Text>
    return (
      <Box>
        <Client key="left" module="./parts/gauge.tsx" props={e.requestId} />
        {e.requestId === 'pair' && <Client key="right" module="./parts/gauge.tsx" props="pair" autoFocus />}
      </Box>
    )
  })
}
