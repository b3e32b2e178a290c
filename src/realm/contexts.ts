import vm from 'node:vm'

/** Oldest first. */
let contexts: WeakRef<vm.Context>[] = []
let pruneAt = 256

/** Every context is made here, because V8 reports their sizes in order of age and without names. */
export function createContext(options?: vm.CreateContextOptions): vm.Context {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, options)
  if (contexts.push(new WeakRef(context)) >= pruneAt) {
    contexts = contexts.filter(ref => ref.deref())
    pruneAt = 256 + contexts.length * 2
  }
  return context
}

/** The bytes that each context holds on to, buffers included. It costs a full garbage collection. */
export async function measureContexts(): Promise<Map<vm.Context, number>> {
  const measured = [...contexts]
  // Node would print that this is experimental.
  const { emitWarning } = process
  process.emitWarning = () => {}
  const measuring = vm.measureMemory({ mode: 'detailed', execution: 'eager' })
  process.emitWarning = emitWarning
  const { other } = (await measuring) as unknown as { other: { jsMemoryEstimate: number }[] }

  const newestFirst = measured.flatMap(ref => ref.deref() ?? []).reverse()
  return new Map(newestFirst.map((context, index) => [context, other[index]?.jsMemoryEstimate ?? 0]))
}
