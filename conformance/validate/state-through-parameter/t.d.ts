export type A = 1
declare module 'claude-code' {
  interface PluginState {
    s: { a: A; b: A }
  }
}
