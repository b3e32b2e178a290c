// One activation while its body is being read: its variables, and the steps written so far.
import { entry } from '../../base/maps.ts'
import { enclosingCallable, type Node, type NodeOf, walk } from '../../plugin/ast.ts'
import { type Module, type Origin, originOf, originOfImport } from '../../plugin/graph.ts'
import type { Binding } from '../../plugin/scope.ts'
import type { Flow } from './flow.ts'
import { type Activation, Cell, type CodeSite, type Step, UNKNOWN } from './values.ts'

/** Reads one kind of node. A rule for an expression gives its cell. */
export type NodeRule<Type extends Node['type']> = (frame: Evaluation, node: NodeOf<Type>) => unknown
export type NodeRules = { readonly [Type in Node['type']]?: NodeRule<Type> }

/** The function to which a variable belongs. */
const homeOf = ({ id, kind, declaration }: Binding): Node | undefined =>
  enclosingCallable(kind === 'function' && declaration.type === 'FunctionDeclaration' ? declaration : id)

const bindingsByModule = new WeakMap<Module, Map<string, Set<Binding>>>()

function bindingsIn(module: Module): Map<string, Set<Binding>> {
  const byName = new Map<string, Set<Binding>>()
  walk(module.ast, node => {
    const binding = module.scopes.bindingOf(node)
    if (binding) byName.set(binding.name, (byName.get(binding.name) ?? new Set<Binding>()).add(binding))
  })
  return byName
}

export class Evaluation {
  #steps: Step[]

  constructor(
    readonly flow: Flow,
    readonly activation: Activation,
    /** Each module's top level. */
    private readonly tops: ReadonlyMap<Module, Activation>,
    private readonly ruleFor: (node: Node) => NodeRule<Node['type']>,
  ) {
    this.#steps = activation.steps
  }

  /** Reads a statement or an expression, and gives its value. */
  run(node: Node | null | undefined): Cell {
    const value = node && this.ruleFor(node)(this, node)
    return value instanceof Cell ? value : this.flow.cell()
  }

  emit<S extends Step>(step: S): S {
    this.#steps.push(step)
    return step
  }

  /** A place to blame, which is not a call. */
  place(node: Node): CodeSite {
    return this.flow.site(node, this.activation)
  }

  stepsOf(read: () => unknown): Step[] {
    const outer = this.#steps
    const steps: Step[] = []
    this.#steps = steps
    read()
    this.#steps = outer
    return steps
  }

  /** One of two nodes runs. With only one, it may be skipped. */
  either(one: Node | null | undefined, other?: Node | null): Cell {
    const result = this.flow.cell()
    this.emit({ kind: 'either', branches: [one, other].map(node => this.stepsOf(() => this.run(node).into(result))) })
    return result
  }

  /** The nearest function that has a `this` and `arguments` of its own. */
  get receiver(): Activation {
    let activation = this.activation
    while (activation.node.type === 'ArrowFunctionExpression' && activation.closure)
      activation = activation.closure.outer
    return activation
  }

  variable(identifier: NodeOf<'Identifier'>): Cell {
    const { flow, activation } = this
    const binding = activation.module.scopes.bindingOf(identifier)
    if (binding) return this.#valueOf(binding)
    if (identifier.name === 'arguments') return this.receiver.args
    if (identifier.name === 'undefined') return flow.cell()
    return flow.read(flow.cell(flow.native('globalThis')), flow.cell(identifier.name))
  }

  /** Scopes leave JSX names unresolved, so this is every variable of that name in the functions around. */
  component(name: string): Cell {
    const { module } = this.activation
    const bindings = entry(bindingsByModule, module, () => bindingsIn(module)).get(name) ?? []
    const visible = [...bindings].filter(
      binding => this.#ownerOf(binding).node === (homeOf(binding) ?? this.activation.module.ast),
    )
    return this.flow.union(...visible.map(binding => this.#valueOf(binding)))
  }

  #valueOf(binding: Binding): Cell {
    if (binding.kind === 'import') return this.valueAt(originOf(this.activation.module, binding))
    return this.#slot(this.#ownerOf(binding), binding)
  }

  /** The value of an import or an export. */
  valueAt(origin: Origin | undefined): Cell {
    const { flow } = this
    if (!origin) return flow.cell()
    if ('builtin' in origin) return flow.cell(flow.native(`${origin.builtin}.${origin.name}`))
    if ('module' in origin) {
      return this.#slot(this.#top(origin.module), 'binding' in origin ? origin.binding : origin.expression)
    }
    const { namespace } = origin
    return typeof namespace === 'string' ? flow.cell(flow.native(namespace)) : this.#namespace(namespace)
  }

  #namespace(module: Module): Cell {
    const { flow } = this
    const cell = this.#slot(this.#top(module), module)
    if (cell.values.size > 0) return cell
    const shape = flow.shape('object')
    cell.add(shape)
    for (const [name, exported] of module.exports) {
      const origin =
        'imported' in exported
          ? originOfImport(module, exported.imported)
          : 'binding' in exported
            ? originOf(module, exported.binding)
            : { module, ...exported }
      flow.put(shape, name, this.valueAt(origin))
    }
    for (const specifier of module.stars) {
      flow.spread(this.valueAt({ namespace: module.dependencies.get(specifier) ?? UNKNOWN }), shape)
    }
    return cell
  }

  #top(module: Module): Activation {
    return this.tops.get(module) as Activation
  }

  #ownerOf(binding: Binding): Activation {
    const owner = homeOf(binding)
    let activation = this.activation
    while (activation.node !== owner && activation.closure) activation = activation.closure.outer
    return activation
  }

  #slot({ variables }: Activation, key: object): Cell {
    return entry(variables, key, () => this.flow.cell())
  }
}
