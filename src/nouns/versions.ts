/** What a call that asked about a version gets. */
export function versioned<T>(answer: T): T {
  if (typeof Object(answer).version === 'number') return answer
  throw new Error('a hook answered it without a version')
}
