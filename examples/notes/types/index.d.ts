export type Notes = string[]

declare module 'claude-code' {
  interface PluginState {
    notes: { list: Notes }
  }
}
