import type { Markdown } from '../../plugin/front-matter.ts'

/** A Markdown command or a skill. They differ only in where the file lies. */
export interface Skill extends Markdown {
  /** As `skill.prompt` and the Skill tool name it. */
  readonly id: string
  /** Of its command. The front matter can give another than its folder's. */
  readonly name: string
  readonly description: string
  readonly source: 'plugin' | 'projectSettings' | 'userSettings'
  /** Whether its `allowed-tools` count. */
  readonly isTrusted: boolean
  readonly plugin?: { readonly name: string; readonly root: string }
  /** Unset for a command that is written in a manifest. */
  readonly path?: string
  /** Set for a SKILL.md. */
  readonly folder?: string
}

/** People write `true` with quotes too. */
export const flagOf = ({ frontmatter }: Skill, key: string): string => `${frontmatter[key]}`.toLowerCase()

/** A field that is a text or a list of them. */
export const listOf = ({ frontmatter }: Skill, key: string): string[] => [frontmatter[key] ?? []].flat().map(String)

/** The lists of allow rules that it brings. A cloned project's widen nothing. */
export const grantsOf = (skill: Skill): string[] => (skill.isTrusted ? listOf(skill, 'allowed-tools') : [])
