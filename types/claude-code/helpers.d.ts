// Type-level tools that the other declarations share.
declare module 'claude-code' {
  type JsonValue = string | number | boolean | null | readonly JsonValue[] | { readonly [key: string]: JsonValue }

  /** Read-only at every depth, as `e` is at run time. */
  type Frozen<T> = T extends string | ((...args: never[]) => unknown)
    ? T
    : T extends readonly unknown[]
      ? FrozenList<T>
      : T extends object
        ? { readonly [K in keyof T]: Frozen<T[K]> }
        : T
  /** A list of JSON is read-only already, and mapping over it would never end. */
  type FrozenList<T> = readonly JsonValue[] extends T ? T : { [I in keyof T]: Frozen<T[I]> }

  /** The keys of any member of a union. */
  type AnyKeyOf<T> = T extends unknown ? keyof T : never

  /** A union in which each member lacks the others' fields, so that testing one field tells the members apart. */
  type Exclusive<T, All = T> = T extends unknown ? T & { [K in Exclude<AnyKeyOf<All>, keyof T>]?: undefined } : never

  /** One `{ kind }` for each name. */
  type Kinds<Name extends string> = Name extends unknown ? { kind: Name } : never

  type WithOptional<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>
  type OrElse<T, Fallback> = [T] extends [never] ? Fallback : T
  type NoArgs = Record<never, never>
  type EmptyResult = Record<string, never>
  type MayDeny = { deny?: string }
  type Abortable = { signal?: AbortSignal }
  type ByPlugin = { kind: 'plugin'; name: string }

  /** A string that only the engine can make. */
  type Token<Noun extends string, Kind extends string> = string & { readonly __token: readonly [Noun, Kind] }
}
