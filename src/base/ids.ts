/** The id of a tool call that no model made, as Claude Code spells it. */
export const toolUseId = (uuid: string): string => `toolu_${uuid.replaceAll('-', '')}`
