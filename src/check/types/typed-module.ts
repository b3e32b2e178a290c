import type { Node as TypedNode } from 'typescript/ast'
import { type Checker, type Program, type Type, TypeFlags } from 'typescript/sync'
import type { Node } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import type { Annotated } from './annotate.ts'

export interface Mistake {
  readonly rule: 'unknown-field' | 'wrong-argument' | 'missing-await'
  readonly node: Node
  readonly message: string
}

/** The members of a union, or the type alone. */
const membersOf = (type: Type): readonly Type[] => (type.isUnionType() ? type.getTypes() : [type])

/** The same, less `null` and `undefined`. */
export const valuesOf = (type: Type): Type[] => membersOf(type).filter(({ flags }) => !(flags & TypeFlags.Nullable))

/** Whether the checker cannot tell what a value of this type is. */
export const isVague = ({ flags }: Type): boolean =>
  Boolean(
    flags & (TypeFlags.AnyOrUnknown | TypeFlags.Never | TypeFlags.Instantiable | TypeFlags.NonPrimitive) &&
      !(flags & TypeFlags.StringLike),
  )

/** A module's own syntax tree, with TypeScript's type for each expression in it. */
export class TypedModule {
  readonly checker: Checker
  readonly #nodes = new Map<string, TypedNode>()

  constructor(
    readonly module: Module,
    private readonly annotated: Annotated,
    program: Program,
  ) {
    this.checker = program.getProject().checker
    const file = program.getSourceFile(module.file)
    const index = (node: TypedNode): void => {
      this.#nodes.set(`${node.getStart(file)}-${node.end}`, node)
      node.forEachChild(index)
    }
    file?.forEachChild(index)
  }

  typeOf({ start, end }: { start: number; end: number }): Type | undefined {
    const { offsetOf } = this.annotated
    const node = this.#nodes.get(`${offsetOf(start)}-${offsetOf(end - 1) + 1}`)
    return node && this.checker.getTypeAtLocation(node)
  }

  /** The names of the fields that any of these types has. */
  fieldsOf(types: readonly Type[]): string[] {
    return [...new Set(types.flatMap(type => this.checker.getPropertiesOfType(type).map(({ name }) => name)))]
  }

  /** Whether a value of this type may have a field of any name. */
  isOpen(type: Type): boolean {
    return (
      isVague(type) || this.checker.getIndexInfosOfType(type).some(({ keyType }) => !(keyType.flags & TypeFlags.Number))
    )
  }

  /** A node's source, short enough for a message. */
  quote({ start, end }: Node): string {
    const text = this.module.text.slice(start, end).replace(/\s+/g, ' ')
    return text.length > 50 ? `${text.slice(0, 49)}…` : text
  }
}
