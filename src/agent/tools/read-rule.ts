import type { Context } from '../context.ts'
import { read } from './builtin/files.ts'

/** What the person's deny and ask rules say of reading a file, for a read that is no tool call. Links are followed. */
export async function readRuleFor(context: Context, file: string): Promise<'deny' | 'ask' | undefined> {
  const { decision, rule } = await context.permissions().verdictOf(read, { file_path: file })
  return rule === undefined || decision === 'allow' ? undefined : decision
}
