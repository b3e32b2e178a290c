// What a mod can use without importing it. There is no Node and no DOM.

/** What JSX compiles to. A tag is an element from `$.ui.resolve(e)` or a function of your own, never a string. */
declare function h(
  tag: string | JSX.ElementType,
  props: Record<string, unknown> | null | undefined,
  ...children: unknown[]
): import('claude-code').RenderNode | null | undefined
/** `<>…</>`: a `Box` that lays its children out in a column. */
declare function Fragment(props: { children?: JSX.Children }): JSX.Element

declare namespace JSX {
  type Element = import('claude-code').RenderElement
  type Children = import('claude-code').RenderChildren
  type ElementType = (props: never) => Element | string | null | undefined
  type IntrinsicElements = {}
  interface IntrinsicAttributes {
    key?: string
  }
  interface ElementChildrenAttribute {
    children: unknown
  }
}

interface AbortSignal {
  readonly aborted: boolean
  readonly reason: unknown
  throwIfAborted(): void
  addEventListener(type: 'abort', listener: () => void, options?: { once?: boolean }): void
  removeEventListener(type: 'abort', listener: () => void): void
}
declare var AbortSignal: {
  prototype: AbortSignal
  abort(reason?: unknown): AbortSignal
  any(signals: AbortSignal[]): AbortSignal
}
interface AbortController {
  readonly signal: AbortSignal
  abort(reason?: unknown): void
}
declare var AbortController: { prototype: AbortController; new (): AbortController }

interface TextEncoder {
  readonly encoding: string
  encode(text?: string): Uint8Array
}
declare var TextEncoder: { prototype: TextEncoder; new (): TextEncoder }
interface TextDecoder {
  readonly encoding: string
  decode(bytes?: ArrayBuffer | ArrayBufferView): string
}
declare var TextDecoder: { prototype: TextDecoder; new (encoding?: string): TextDecoder }

interface URL
  extends Record<
    'hash' | 'host' | 'hostname' | 'href' | 'password' | 'pathname' | 'port' | 'protocol' | 'search' | 'username',
    string
  > {
  readonly origin: string
  readonly searchParams: URLSearchParams
  toJSON(): string
}
declare var URL: {
  prototype: URL
  new (url: string, base?: string | URL): URL
  canParse(url: string, base?: string): boolean
}
interface URLSearchParams {
  has(name: string): boolean
  get(name: string): string | null
  getAll(name: string): string[]
  set(name: string, value: string): void
  append(name: string, value: string): void
  delete(name: string): void
  forEach(visit: (value: string, name: string) => void): void
}
declare var URLSearchParams: {
  prototype: URLSearchParams
  new (init?: string | string[][] | Record<string, string>): URLSearchParams
}

declare function atob(base64: string): string
declare function btoa(binary: string): string
declare function structuredClone<T>(value: T): T
declare var performance: { now(): number }
declare var crypto: {
  randomUUID(): string
  getRandomValues<T extends ArrayBufferView>(array: T): T
  readonly subtle: {
    digest(algorithm: string | { name: string }, bytes: ArrayBuffer | ArrayBufferView): Promise<ArrayBuffer>
  }
}

// These work in Claude Code too, though its own declarations leave them out.
declare var console: Record<'debug' | 'error' | 'info' | 'log' | 'warn', (...values: unknown[]) => void>
declare function setTimeout<A extends unknown[]>(callback: (...args: A) => void, ms?: number, ...args: A): number
declare function setInterval<A extends unknown[]>(callback: (...args: A) => void, ms?: number, ...args: A): number
declare function clearTimeout(timer: number | undefined): void
declare function clearInterval(timer: number | undefined): void
interface ImportMeta {
  readonly url: string
  readonly dir: string
  readonly file: string
}

/** Only in a mod that calls `$.wasm.compile`. */
declare namespace WebAssembly {
  /** What `$.wasm.compile` resolves to. */
  type Module = {}
  const Module: {
    imports(module: Module): Record<'module' | 'name' | 'kind', string>[]
    exports(module: Module): Record<'name' | 'kind', string>[]
    customSections(module: Module, name: string): ArrayBuffer[]
    [Symbol.hasInstance](value: unknown): value is Module
  }
  type Imports = Record<string, Record<string, unknown>>
  class Instance {
    constructor(module: Module, imports?: Imports)
    readonly exports: Record<string, Function | Global | Memory | Table>
  }
  class Memory {
    constructor(pages: { initial: number; maximum?: number })
    readonly buffer: ArrayBuffer
    grow(pages: number): number
  }
  class Table {
    constructor(shape: { element: string; initial: number; maximum?: number }, fill?: unknown)
    readonly length: number
    get(index: number): unknown
    set(index: number, value?: unknown): void
    grow(count: number, fill?: unknown): number
  }
  class Global<T = number> {
    constructor(shape: { value: string; mutable?: boolean }, initial?: T)
    value: T
  }
  class CompileError extends Error {}
  class LinkError extends Error {}
  class RuntimeError extends Error {}
  function instantiate(module: Module, imports?: Imports): Promise<Instance>
  function validate(bytes: ArrayBuffer | ArrayBufferView): boolean
}
