import type { Marker } from '../../timeline.ts'

/** A marker's label. In pixels, `x` is where its line stands. */
export interface Caption {
  readonly kind: Marker['kind']
  readonly text: string
  readonly x: number
  readonly width: number
}

/** Those that fit, on either side of their lines. Clears and reloads come first, and each text once before any twice. */
export function placeCaptions(captions: readonly Caption[], room: number): (Caption & { left: number })[] {
  const placed = new Map<Caption, Caption & { left: number }>()
  const place = (caption: Caption, lefts: number[]): void => {
    const { width } = caption
    const isFree = (left: number): boolean =>
      [...placed.values()].every(other => left >= other.left + other.width || left + width <= other.left)
    const left = lefts.find(each => each >= 0 && each + width <= room && isFree(each))
    if (left !== undefined && !placed.has(caption)) placed.set(caption, { ...caption, left })
  }
  const isNew = ({ text }: Caption): boolean => [...placed.keys()].every(other => other.text !== text)
  const isMajor = ({ kind }: Caption): boolean => kind === 'clear' || kind === 'reload'
  // One that would cover the next clear or reload tries its left side first.
  const bothSides = ({ x, width }: Caption): number[] =>
    captions.some(other => isMajor(other) && other.x > x && other.x < x + width) ? [x - width, x] : [x, x - width]

  const [major, minor] = [captions.filter(isMajor), captions.filter(caption => !isMajor(caption))]
  for (const group of [major, minor]) {
    for (const caption of group) if (isNew(caption)) place(caption, bothSides(caption))
    for (const caption of group) place(caption, group === major ? bothSides(caption) : [caption.x])
  }
  return [...placed.values()]
}
