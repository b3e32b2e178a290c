/** Turns a throw into a rejection, as `async` would, but makes no further promise: each one costs two promise hooks. */
export function promiseOf<T>(start: () => Promise<T>): Promise<T> {
  try {
    return start()
  } catch (error) {
    return Promise.reject(error)
  }
}
