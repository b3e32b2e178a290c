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
  readonly action: 'down' | 'drag' | 'up' | 'wheel-up' | 'wheel-down'
  /** From 0. */
  readonly column: number
  readonly row: number
}

export type Input = Key | Mouse

/** How long a lone Esc may be the start of a longer sequence. */
const ESCAPE_MS = 40
const MOUSE_START = '\x1b[<'
const MOUSE_ACTIONS: Record<string, Mouse['action']> = {
  '0M': 'down',
  '32M': 'drag',
  '0m': 'up',
  '64M': 'wheel-up',
  '65M': 'wheel-down',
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
      const [button, column = 1, row = 1] = report.split(';').map(Number)
      const action = MOUSE_ACTIONS[button + sequence]
      report = undefined
      if (action) onInput({ kind: 'mouse', action, column: column - 1, row: row - 1 })
    }
  }

  readline.emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_MS } as unknown as readline.Interface)
  stream.on('keypress', onKeypress).resume()
  return () => void stream.off('keypress', onKeypress).pause()
}
