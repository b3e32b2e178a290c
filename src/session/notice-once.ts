import type { Kernel } from '../kernel/kernel.ts'

/** Gives a function that emits each text as a notice once, for what would otherwise be said at every event or reload. */
export function noticeOnce(host: { readonly kernel: Kernel }): (text: string) => void {
  const told = new Set<string>()
  return text => {
    if (told.has(text)) return
    told.add(text)
    host.kernel.trace.emit('notice', { text })
  }
}
