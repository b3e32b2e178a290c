// What the engine adds for the model alone: mentioned files, reminders and the context that hooks give.

import type { ApiContentBlock, AttributionTextKind, PromptAttachmentOrigin } from 'claude-code'
import type { Cause } from '../../kernel/cause.ts'
import type { Context } from '../context.ts'
import type { MessageRow } from './history.ts'

export interface Attachment {
  /** Hooks match on it, so it is Claude Code's name where that has one. */
  readonly type: string
  readonly text: string
  /** Unset, the engine. */
  readonly origin?: PromptAttachmentOrigin
  /** Images, after the text. */
  readonly blocks?: readonly ApiContentBlock[]
  /** For a file: the Read tool's result. */
  readonly result?: unknown
}

/** `event` is a classic event's bare name, or one of the dotted events whose answer has a `context`. */
export function hookContext(
  event: string,
  notes: readonly string[] | undefined,
  type = 'hook_additional_context',
): Attachment[] {
  const origin = { kind: event.includes('.') ? 'plugin' : 'hook', event } as const
  return notes?.length ? [{ type, text: notes.join('\n'), origin }] : []
}

/** Raises `prompt.attachment`. Null leaves it out. */
export async function textOfAttachment(
  { kernel, ids }: Context,
  attachment: Attachment,
  cause: Cause,
): Promise<string | null> {
  const { type, text, origin = { kind: 'engine' } } = attachment
  if (!kernel.isHooked('prompt.attachment')) return text
  const e = { type, text, origin, ...ids }
  return (await kernel.raise('prompt.attachment', e, { cause, core: ({ text }) => ({ text }) })).text
}

/** The text file that a row shows the model, through the Read tool or a mention. */
export function fileReadIn({ result }: Pick<MessageRow, 'result'>): { filePath: string } | undefined {
  const { type, file } = Object(result)
  return type === 'text' && typeof file?.filePath === 'string' ? file : undefined
}

const ATTRIBUTED = { commit: 'commit message', pr: 'pull request description' } satisfies Partial<
  Record<AttributionTextKind, string>
>

/** How to sign commits and pull requests, by the `attribution` setting and `attribution.text`. tickover adds nothing. */
export async function attributionOf({ kernel, settings }: Context, cause: Cause): Promise<string> {
  const lines = []
  for (const kind of ['commit', 'pr'] as const) {
    const written: unknown = Object(settings().merged.attribution)[kind]
    const e = { kind, text: typeof written === 'string' ? written : '' }
    const { text } = kernel.isHooked('attribution.text')
      ? await kernel.raise('attribution.text', e, { cause, core: ({ text }) => ({ text }) })
      : e
    if (text.trim()) lines.push(`End each ${ATTRIBUTED[kind]} that you write with:\n${text}`)
  }
  return lines.join('\n\n')
}
