import { mark } from './words'

export function Gauge(mode: string, surface: any) {
  const { Box, Text } = surface.elements
  if (mode === 'invalid') return <Box sparkle />
  if (mode === 'loop') surface.setState((surface.state ?? 0) + 1)
  surface.onKey(({ key }: any) => {
    if (key === 'x') throw new Error('snapped')
    surface.setState(key)
  })
  const covered = surface.beneath.map((shape: any) => shape.columns).join()
  return (
    <Text>
      {surface.state ?? 'idle'} {mark(surface.isWindowFocused)} {mark(surface.isMotionReduced)} [{covered}]
    </Text>
  )
}
