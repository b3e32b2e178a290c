import { InputError } from '../../base/errors.ts'
import { type Callable, isCallable, type Node, parametersOf, uncast, userOf } from '../ast.ts'
import { type Module, originOf } from '../graph.ts'
import type { Binding } from '../scope.ts'

/** A node, and the module that it stands in. */
export interface Located<Of extends Node = Node> {
  readonly module: Module
  readonly node: Of
}

export function refuse({ module, node }: Located, reason: string): never {
  throw new InputError(reason, module.at(node))
}

/** Whether a name stands alone, as in `void $`. Claude Code's compiler drops that, but it compiles no plain JavaScript. */
export function isDiscarded({ module, node }: Located): boolean {
  const user = module.language === 'js' ? undefined : userOf(node)
  return user?.type === 'UnaryExpression' ? isDiscarded({ module, node: user }) : user?.type === 'ExpressionStatement'
}

/** What a `const` of a plain name was given. */
export function initializerOf({ kind, declaration, id }: Binding): Node | undefined {
  const isPlain = kind === 'const' && declaration.type === 'VariableDeclarator' && declaration.id === id
  return isPlain && declaration.init ? uncast(declaration.init) : undefined
}

/** The function that a binding is declared as, by `function` or by `const`. */
export function functionOf(binding: Binding): Callable | undefined {
  const node = binding.kind === 'function' ? binding.declaration : initializerOf(binding)
  return node && isCallable(node) && !binding.isReassigned ? node : undefined
}

/** The top-level function that a name means, in its module or through imports. */
export function functionNamed({ module, node }: Located): Located<Callable> | undefined {
  const binding = module.scopes.bindingOf(uncast(node))
  const origin = binding?.isTopLevel ? originOf(module, binding) : undefined
  if (!origin || !('module' in origin)) return undefined
  const found = 'binding' in origin ? functionOf(origin.binding) : uncast(origin.expression)
  return found && isCallable(found) ? { module: origin.module, node: found } : undefined
}

/** The name under which a callee is imported straight from `claude-code`. */
export function libraryNameOf({ module, node }: Located): string | undefined {
  const binding = module.scopes.bindingOf(uncast(node))
  const imported = binding && module.imports.get(binding)
  return imported?.specifier === 'claude-code' ? imported.name : undefined
}

/** The parameter that receives `what` as the argument at `index`. Nothing when the function takes fewer. */
export function receiverOf({ module, node }: Located<Callable>, index: number, what: string): Binding | undefined {
  const parameters = parametersOf(node)
  const parameter = parameters[index] ?? parameters.find(({ type }) => type === 'RestElement')
  if (!parameter) return undefined
  if (parameter.type === 'Identifier') return module.scopes.bindingOf(parameter)
  return refuse({ module, node: parameter }, `${what} must go to a plain parameter: no pattern, default or rest`)
}

/** Refuses a second declaration of a name that is being followed. A hook inside a hook may name its own parameters. */
export function refuseShadows(module: Module, binding: Binding, hooks: ReadonlySet<Node>): void {
  const shadow = binding.shadows.find(({ kind, declaration }) => kind !== 'parameter' || !hooks.has(declaration))
  if (shadow) refuse({ module, node: shadow.id }, `"${binding.name}" is declared again here; rename this one`)
}
