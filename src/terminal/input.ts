import readline from 'node:readline'

export interface Key {
  readonly kind: 'key'
  /** `enter`, `shift+tab`, `ctrl+x`, `alt+left`, `paste`, or the character itself. */
  readonly name: string
  /** What it would type. */
  readonly text?: string
}

export interface Mouse {
  readonly kind: 'mouse'
  readonly action: 'down' | 'drag' | 'up' | 'move' | 'wheel-up' | 'wheel-down'
  /** Unset for the left one. */
  readonly button?: 'middle' | 'right'
  readonly modifiers?: { shift?: true; alt?: true; ctrl?: true }
  /** From 0. */
  readonly column: number
  readonly row: number
}

export type Input = Key | Mouse

/** How long a lone Esc may be the start of a longer sequence. */
const ESCAPE_MS = 40
const MOUSE_START = '\x1b[<'
const MOUSE_BITS = { button: 3, shift: 4, alt: 8, ctrl: 16, motion: 32, wheel: 64 }

/** An SGR report: its three numbers, and its last letter. */
function mouseOf([code = 0, column = 1, row = 1]: number[], letter: string): Mouse | undefined {
  const index = code & MOUSE_BITS.button
  const at = { kind: 'mouse', column: column - 1, row: row - 1 } as const
  if (code >= 2 * MOUSE_BITS.wheel || !/^m$/i.test(letter)) return undefined
  if (code & MOUSE_BITS.wheel) return index > 1 ? undefined : { ...at, action: index ? 'wheel-down' : 'wheel-up' }
  const action = code & MOUSE_BITS.motion ? (index === 3 ? 'move' : 'drag') : letter === 'M' ? 'down' : 'up'
  const button = ([undefined, 'middle', 'right'] as const)[index]
  const held = (['shift', 'alt', 'ctrl'] as const).filter(name => code & MOUSE_BITS[name]).map(name => [name, true])
  return { ...at, action, ...(button && { button }), ...(held.length > 0 && { modifiers: Object.fromEntries(held) }) }
}

function keyOf({ sequence = '', name = '', ctrl, meta, shift }: readline.Key): Key {
  if (/^\P{Cc}+$/u.test(sequence)) return { kind: 'key', name: sequence, text: sequence }
  if (name === 'escape') return { kind: 'key', name }
  if (sequence === '\n') return { kind: 'key', name: 'ctrl+j' }
  const modifiers = `${ctrl ? 'ctrl+' : ''}${meta ? 'alt+' : ''}${shift ? 'shift+' : ''}`
  return { kind: 'key', name: modifiers + (name === 'return' ? 'enter' : name) }
}

/** Node reads the keys. It hands over a paste and a mouse report piece by piece, which this puts together. */
export function hearInput(stream: NodeJS.ReadableStream, onInput: (input: Input) => void): () => void {
  let pasted: string | undefined
  let report: string | undefined

  function onKeypress(_: unknown, key: readline.Key): void {
    const { name, sequence = '' } = key
    if (name === 'paste-start') pasted = ''
    else if (name === 'paste-end') {
      onInput({ kind: 'key', name: 'paste', text: pasted?.replace(/\r\n?/g, '\n') })
      pasted = undefined
    } else if (pasted !== undefined) pasted += sequence
    else if (sequence === MOUSE_START) report = ''
    else if (report === undefined) onInput(keyOf(key))
    else if (/^[\d;]$/.test(sequence)) report += sequence
    else {
      const mouse = mouseOf(report.split(';').map(Number), sequence)
      report = undefined
      if (mouse) onInput(mouse)
    }
  }

  readline.emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_MS } as unknown as readline.Interface)
  stream.on('keypress', onKeypress).resume()
  return () => void stream.off('keypress', onKeypress).pause()
}
