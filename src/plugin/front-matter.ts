// It loads the YAML parser, so import it lazily.
import { parse } from 'yaml'
import { isRecord } from '../api/checks.ts'
import { messageOf } from '../base/errors.ts'
import type { JsonObject } from './json.ts'

export interface Markdown {
  readonly frontmatter: JsonObject
  readonly body: string
  /** Why the front matter was left out. */
  readonly problem?: string
}

const UNSAFE_KEYS = ['__proto__', 'constructor', 'prototype']

function fieldsOf(yaml: string): JsonObject {
  const value: unknown = parse(yaml, { logLevel: 'error' }) ?? {}
  if (!isRecord(value)) throw new Error('it is not a list of fields')
  return JSON.parse(JSON.stringify(value), (key, item) => (UNSAFE_KEYS.includes(key) ? undefined : item))
}

/** People write `description: Use it: now` and `argument-hint: [a] [b]`, and Claude Code reads them as text. */
const withLooseValuesQuoted = (yaml: string): string =>
  yaml.replace(/^([\w-]+): +(\S.*)$/gm, (line, key: string, value: string) => {
    try {
      fieldsOf(line)
      return line
    } catch {
      return `${key}: ${JSON.stringify(value.trim())}`
    }
  })

/** Splits a command's, a skill's or an agent's file. It never throws. */
export function parseFrontMatter(given: string): Markdown {
  const text = given.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
  const [head, yaml = ''] = /^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n+|$)/s.exec(text) ?? []
  const body = text.slice(head?.length)
  let problem = ''
  for (const spell of [String, withLooseValuesQuoted]) {
    try {
      return { frontmatter: fieldsOf(spell(yaml)), body }
    } catch (error) {
      problem ||= `the front matter cannot be read: ${messageOf(error).split('\n')[0]}`
    }
  }
  return { frontmatter: {}, body, problem }
}
