// Themes: backdrops, colours, styles and sound.
declare module 'claude-code' {
  type CoreTheme = { set: (attributes: ThemeSetArgs) => Promise<ThemeResult>; clear: () => Promise<ThemeResult> }
  type ColorScheme = 'light' | 'dark'
  type ThemeSetArgs = {
    backdrop?: ThemeBackdrop
    colors?: ThemeColors
    style?: ThemeStyle
    sound?: ThemeSound
    overrideColorScheme?: ColorScheme
  }
  type ThemeResult = { isDrawn: true; requestId: string } | { isDrawn: false; reason: string; requestId?: string }

  type ThemeColorName =
    | `${'bg' | 'border' | 'fill' | 'on' | 'text'}-${'accent' | 'danger' | 'pro' | 'success' | 'warning'}`
    | `text-${'primary' | 'secondary' | 'muted' | 'disabled'}`
    | `${'fill' | 'on'}-primary`
    | `border${'' | '-strong' | '-stronger'}`
    | `surface-${0 | 1 | 2 | 3}`
  type ThemeColor = ThemeColorName | 'transparent' | `${'#' | 'rgb' | 'hsl'}${string}`
  type ThemeStyleColor = ThemeColor | `${'bg' | 'text'}-${'user' | 'assistant'}-message`
  type ThemeColorInputs = Record<string, `#${string}`>
  type ThemeColors = {
    v: 1
    label: string
    id?: string
    inputs: { [S in ColorScheme]?: ThemeColorInputs }
    codeTheme?: { [S in ColorScheme]?: string }
    contrast?: 'more'
  }

  type ThemeTiling = { size?: readonly [number, number]; repeat?: boolean }
  type ThemeGradient<C = ThemeColor> = ThemeTiling & {
    stops: readonly (C | { at: number; color: C })[]
    shape?: 'linear' | 'radial'
    angle?: number
  }
  type ThemeVector<C = ThemeColor> = ThemeTiling & {
    viewBox: number | readonly [number, number]
    paths: readonly (string | { d: string; color?: C; strokeWidth?: number })[]
    color?: C
  }
  type ThemeBackdropGlass = { blur?: number; opacity?: number; tint?: string }
  type ThemeBackdrop = Exclusive<
    | { scene: string; glass?: ThemeBackdropGlass | false }
    | { color: ThemeColor }
    | { gradient: ThemeGradient }
    | { vector: ThemeVector }
  >
  type ThemeScene = Extract<ThemeBackdrop, { scene: string }>
  type ThemeGround = Exclude<ThemeBackdrop, ThemeScene>
  type ThemeGroundBase = { scene?: never; glass?: never }
  type ThemeColorGround = Extract<ThemeBackdrop, { color: ThemeColor }>
  type ThemeGradientGround = Extract<ThemeBackdrop, { gradient: object }>
  type ThemeVectorGround = Extract<ThemeBackdrop, { vector: object }>

  type OneOrFour = number | readonly [number, number, number, number]
  type ThemeFillGradient = ThemeGradient<ThemeStyleColor>
  type ThemeFillVector = ThemeVector<ThemeStyleColor> & { slice?: OneOrFour }
  type ThemeFill = Exclusive<{ gradient: ThemeFillGradient } | { vector: ThemeFillVector }>
  type ThemeGenericFont = 'sans' | 'serif' | 'mono' | 'code' | 'cursive'
  type ThemeTypeRule = {
    color?: ThemeStyleColor
    fontFamily?: readonly [ThemeGenericFont]
    fontSize?: number
    fontWeight?: FontWeight
    italic?: boolean
    letterSpacing?: number
    lineHeight?: number
  }
  type ThemeBoxRule = { [Name in `padding${BoxSide}`]?: number } & {
    backgroundColor?: ThemeStyleColor
    fill?: ThemeFill
    borderColor?: ThemeStyleColor
    borderWidth?: number
    radius?: OneOrFour
    shadow?: 'none' | { color: ThemeStyleColor; x?: number; y?: number; blur?: number }
  }
  type ThemeMessageRule = ThemeTypeRule & ThemeBoxRule & { rotate?: number }
  type ThemeToolRule = ThemeBoxRule & Pick<ThemeTypeRule, 'color' | 'fontFamily'>
  type ThemeStyle = { [Row in 'UserMessage' | 'AssistantMessage']?: ThemeMessageRule | readonly ThemeMessageRule[] } & {
    Text?: ThemeTypeRule
    Heading?: ThemeTypeRule
    ToolUse?: ThemeToolRule
  }

  type ThemeSound = {
    ambience?: ThemeAmbience
    cues?: { [When in 'ask' | 'click' | 'compact' | 'done' | 'error' | 'send' | 'tool']?: ThemeCue }
  }
  type ThemeAmbience = {
    layers: readonly (ThemeToneDrone | ThemeToneScatter | ThemeNoiseDrone | ThemeNoiseScatter)[]
    reverb?: number
  }
  type ThemeCue = { layers: readonly (ThemeToneLayer | ThemeNoiseLayer)[]; reverb?: number }
  type ThemeLayerMix = {
    gain?: number
    pan?: number
    filter?: { type: `${'low' | 'high' | 'band'}pass`; hz: number; to?: number }
    tremolo?: { hz: number; depth: number }
  }
  type ThemeLayerEnvelope = { attack?: number; release?: number }
  type ThemeNote = string | number
  type ThemeToneWave = 'bell' | 'saw' | 'sine' | 'square' | 'triangle'
  type ThemeTone = ThemeLayerMix & { wave: ThemeToneWave; notes: readonly ThemeNote[] }
  type ThemeToneDrone = ThemeTone & { drone: true }
  type ThemeToneLayer = ThemeTone & ThemeLayerEnvelope & { step?: number; glide?: number }
  type ThemeToneScatter = ThemeToneLayer & { scatter: number }
  type ThemeNoiseWave = 'brown' | 'crackle' | 'pink' | 'white'
  type ThemeNoiseDrone = ThemeLayerMix & { wave: ThemeNoiseWave; drone: true }
  type ThemeNoiseLayer = ThemeLayerMix & ThemeLayerEnvelope & { wave: ThemeNoiseWave }
  type ThemeNoiseScatter = ThemeNoiseLayer & { scatter: number }
}
