export type Minutes = number

declare module 'claude-code' {
  interface PluginState {
    'new-mod': { minutes: Minutes }
  }
}
