/** A place in a file that a person wrote. Lines and columns count from 1. */
export interface Position {
  readonly file: string
  readonly line?: number
  readonly column?: number
}

export function formatPosition({ file, line, column }: Position): string {
  return [file, line, column].filter(part => part !== undefined).join(':')
}

/** A mistake in what the person gave us. It is shown as its message, never with a stack. */
export class InputError extends Error {
  override name = 'InputError'

  constructor(
    readonly reason: string,
    readonly position?: Position,
  ) {
    super(position ? `${formatPosition(position)}: ${reason}` : reason)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
