interface Table<K, V> {
  get(key: K): V | undefined
  set(key: K, value: V): unknown
}

/** The value under a key, made if it is not there yet. */
export function entry<K, V>(table: Table<K, V>, key: K, make: () => NoInfer<V>): V {
  let value = table.get(key)
  if (value === undefined) {
    value = make()
    table.set(key, value)
  }
  return value
}
