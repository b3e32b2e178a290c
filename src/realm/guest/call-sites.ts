// A stack is slow to take. Probed code says which place it is calling from, so each place needs only one.

/** One call in a mod's source, and where that is, once it has run. */
export interface CallSite {
  site: string | undefined
}

let coming: CallSite | undefined

/** Says where the next call on `$` comes from. */
export function callingFrom(callSite: CallSite): void {
  coming = callSite
}

/** Where the call that has just begun comes from. One that did not say gets a place of its own. */
export function takeCallSite(): CallSite {
  const taken = coming ?? { site: undefined }
  coming = undefined
  return taken
}
