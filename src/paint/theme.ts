import chalk, { type ChalkInstance, type ForegroundColorName, foregroundColorNames } from 'chalk'

export interface Style {
  readonly color?: string
  readonly backgroundColor?: string
  readonly dimColor?: boolean
  readonly bold?: boolean
  readonly italic?: boolean
  readonly underline?: boolean
  readonly strikethrough?: boolean
  readonly inverse?: boolean
}

// Mostly the terminal's own sixteen colours, which suit its background, whether light or dark.
const NAMES_BY_COLOR = {
  '#d77757': 'claude',
  gray: 'inactive subtle promptBorder userMessageBackground text-secondary text-muted text-disabled border border-strong border-stronger',
  black: 'inverseText on-primary on-accent on-danger on-success on-warning on-pro',
  blue: 'suggestion remember permission ide fill-primary fill-accent text-accent bg-accent border-accent',
  cyan: 'planMode',
  green: 'success diffAdded diffAddedDimmed diffAddedWord fill-success text-success bg-success border-success',
  red: 'error diffRemoved diffRemovedDimmed diffRemovedWord fill-danger text-danger bg-danger border-danger',
  yellow: 'warning fill-warning text-warning bg-warning border-warning',
  magenta: 'merged autoAccept bashBorder fill-pro text-pro bg-pro border-pro',
}

const COLORS = new Map<string, string>([
  ...foregroundColorNames.map(name => [name, name] as const),
  ...Object.entries(NAMES_BY_COLOR).flatMap(([color, names]) => names.split(' ').map(name => [name, color] as const)),
])

const MODIFIERS = ['bold', 'italic', 'underline', 'strikethrough', 'inverse'] as const

/** Turns the colours that a mod names into the terminal's. Without colour, bold and the like remain. */
export class Theme {
  constructor(readonly hasColor: boolean) {}

  /** A colour that Ink knows, or nothing for the terminal's default. */
  color(name: string | undefined): string | undefined {
    if (!this.hasColor || name === undefined) return undefined
    if (/^(#([\da-f]{3}){1,2}|ansi256\(\d{1,3}\))$/i.test(name)) return name
    const channels = /^rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)/.exec(name)?.slice(1)
    if (channels) return hexOf(channels.map(Number))
    const [hue, ...shares] = /^hsla?\(\s*(-?[\d.]+)(?:deg)?[\s,]+([\d.]+)%?[\s,]+([\d.]+)/.exec(name)?.slice(1) ?? []
    if (hue) return hexOfHsl(Number(hue), ...shares.map(share => Math.min(1, Number(share) / 100)))
    return COLORS.get(name.replace(/^ansi:/, ''))
  }

  style(text: string, style: Style): string {
    let brush = withColor(chalk, this.color(style.color), false)
    brush = withColor(brush, this.color(style.backgroundColor), true)
    if (style.dimColor) brush = brush.dim
    for (const modifier of MODIFIERS) if (style[modifier]) brush = brush[modifier]
    return brush(text)
  }

  readonly tint = (color: string, text: string): string => this.style(text, { color })
  readonly dim = (text: string): string => chalk.dim(text)
  readonly bold = (text: string): string => chalk.bold(text)
  readonly inverse = (text: string): string => chalk.inverse(text)
}

export const hexOf = (channels: readonly number[]): string => `#${Buffer.from(channels).toString('hex')}`

function hexOfHsl(hue: number, saturation = 0, lightness = 0): string {
  const reach = saturation * Math.min(lightness, 1 - lightness)
  const channels = [0, 8, 4].map(start => {
    const turn = (((start + hue / 30) % 12) + 12) % 12
    return Math.round(255 * (lightness - reach * Math.max(-1, Math.min(turn - 3, 9 - turn, 1))))
  })
  return hexOf(channels)
}

function withColor(brush: ChalkInstance, color: string | undefined, isBackground: boolean): ChalkInstance {
  if (color === undefined) return brush
  if (color.startsWith('#')) return brush[isBackground ? 'bgHex' : 'hex'](color)
  if (color.endsWith(')')) return brush[isBackground ? 'bgAnsi256' : 'ansi256'](Number(color.slice(8, -1)))
  return brush[(isBackground ? `bg${color.replace(/^./, first => first.toUpperCase())}` : color) as ForegroundColorName]
}

/** The theme for what is written to `stream`. It follows NO_COLOR, FORCE_COLOR and TERM. */
export function themeFor(stream: NodeJS.WriteStream): Theme {
  if (!stream.isTTY) return new Theme(chalk.level > 0)
  const depth = stream.getColorDepth()
  // Bold, dim and inverse are not colours, and focus is shown with them.
  chalk.level = depth >= 24 ? 3 : depth >= 8 ? 2 : 1
  return new Theme(depth > 1)
}
