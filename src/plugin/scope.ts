import { eachChild, isCallable, type Node, type NodeOf, targetsOf } from './ast.ts'

type Name = NodeOf<'Identifier' | 'JSXIdentifier'>

export interface Binding {
  readonly name: string
  readonly kind: 'const' | 'let' | 'var' | 'function' | 'class' | 'parameter' | 'import' | 'namespace'
  readonly id: Node
  /** The declarator, function, class or import specifier; for a parameter, its function or `catch` clause. */
  readonly declaration: Node
  readonly isTopLevel: boolean
  /** Every use of the name, in source order. */
  readonly references: Node[]
  /** Declarations of the same name that hide this one, nearest only. */
  readonly shadows: Binding[]
  isReassigned: boolean
}

/** Which name means what in one module. Types are left out. */
export interface Scopes {
  readonly topLevel: ReadonlyMap<string, Binding>
  /** Uses of names that the module does not declare. */
  readonly globals: readonly Name[]
  /** The first `await` outside any function. */
  readonly topLevelAwait: Node | undefined
  /** The first decorator or `using`. */
  readonly unportable: Node | undefined
  /** The binding that an identifier declares or uses. */
  bindingOf(identifier: Node): Binding | undefined
}

interface Scope {
  readonly outer?: Scope
  readonly holdsVars: boolean
  readonly isInFunction: boolean
  names?: Map<string, Binding>
}

const BLOCKS = new Set([
  'BlockStatement',
  'CatchClause',
  'ClassExpression',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'SwitchStatement',
])

/** Fields in which an identifier is a name and nothing is looked up. */
const LABELS = new Set(['key', 'property', 'label', 'meta', 'imported', 'exported', 'id'])

function isLookedUp(parent: Node, field: string): boolean {
  if (parent.type === 'ExportSpecifier') return field === 'local' && !(parent.parent as { source?: Node }).source
  return !LABELS.has(field) || (parent as { computed?: boolean }).computed === true
}

/** `<Name>` and `<name.Member>` use a variable, where `<name>` is a string. */
function isComponent(node: Node, parent: Node, field: string): boolean {
  if (node.type !== 'JSXIdentifier') return false
  return parent.type === 'JSXOpeningElement' ? !/^[a-z]/.test(node.name) : field === 'object'
}

const awaits = (node: Node): boolean =>
  node.type === 'AwaitExpression' ||
  (node.type === 'ForOfStatement' && node.await) ||
  (node.type === 'VariableDeclaration' && node.kind === 'await using')

const needsHelpers = (node: Node): boolean =>
  node.type === 'Decorator' || (node.type === 'VariableDeclaration' && node.kind.endsWith('using'))

function lookUp(name: string, start: Scope | undefined): Binding | undefined {
  let scope = start
  while (scope && !scope.names?.has(name)) scope = scope.outer
  return scope?.names?.get(name)
}

/** Resolves every name in a module, and gives each node its `parent`. */
export function analyze(program: Node): Scopes {
  const top: Scope = { holdsVars: true, isInFunction: false }
  const bindings = new Map<Node, Binding>()
  const uses: [Name, Scope][] = []
  const declared: [Binding, Scope][] = []
  const assigned: Node[] = []
  let topLevelAwait: Node | undefined
  let unportable: Node | undefined

  function declare(pattern: Node | null, kind: Binding['kind'], declaration: Node, scope: Scope): void {
    for (const id of targetsOf(pattern)) {
      scope.names ??= new Map()
      const { name } = id
      const earlier = scope.names.get(name)
      const place = { id, declaration, isTopLevel: scope === top }
      const binding = earlier ?? { name, kind, ...place, references: [], shadows: [], isReassigned: false }
      if (!earlier) declared.push([binding, scope])
      else if (kind !== 'namespace') earlier.isReassigned = true
      scope.names.set(name, binding)
      bindings.set(id, binding)
    }
  }

  function noteNames(node: Node, scope: Scope, inner: Scope): void {
    if (isCallable(node)) for (const parameter of node.params) declare(parameter, 'parameter', node, inner)
    switch (node.type) {
      case 'VariableDeclaration': {
        let home = scope
        while (node.kind === 'var' && !home.holdsVars) home = home.outer as Scope
        const kind = node.kind === 'var' || node.kind === 'let' ? node.kind : 'const'
        for (const declarator of node.declarations) declare(declarator.id, kind, declarator, home)
        break
      }
      case 'FunctionDeclaration':
        declare(node.id, 'function', node, scope)
        break
      case 'FunctionExpression':
        declare(node.id, 'function', node, inner.outer as Scope)
        break
      case 'ClassDeclaration':
      case 'ClassExpression':
        declare(node.id, 'class', node, inner)
        break
      case 'CatchClause':
        declare(node.param, 'parameter', node, inner)
        break
      case 'ImportSpecifier':
      case 'ImportDefaultSpecifier':
      case 'ImportNamespaceSpecifier':
        declare(node.local, 'import', node, scope)
        break
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration': {
        let id: Node = node.id
        while (id.type === 'TSQualifiedName') id = id.left
        declare(id, 'namespace', node, scope)
        break
      }
      case 'AssignmentExpression':
      case 'ForInStatement':
      case 'ForOfStatement':
        assigned.push(...targetsOf(node.left))
        break
      case 'UpdateExpression':
        assigned.push(...targetsOf(node.argument))
    }
  }

  function scopeInside(node: Node, outer: Scope): Scope {
    const block = (): Scope => ({ outer, holdsVars: false, isInFunction: outer.isInFunction })
    // A function expression's own name lives between the function and what surrounds it.
    if (isCallable(node)) return { outer: block(), holdsVars: true, isInFunction: true }
    const isBody = node.type === 'BlockStatement' && isCallable(node.parent as Node)
    if (isBody || node.type === 'StaticBlock' || node.type === 'TSModuleBlock') return { ...block(), holdsVars: true }
    return BLOCKS.has(node.type) ? block() : outer
  }

  function visit(node: Node, scope: Scope): void {
    const inner = scopeInside(node, scope)
    noteNames(node, scope, inner)
    if (!scope.isInFunction && awaits(node)) topLevelAwait ??= node
    if (needsHelpers(node)) unportable ??= node
    eachChild(node, (child, field) => {
      ;(child as { parent?: Node }).parent = node
      const home = field === 'discriminant' ? scope : inner
      const isUse = child.type === 'Identifier' ? isLookedUp(node, field) : isComponent(child, node, field)
      if (isUse && !bindings.has(child)) uses.push([child as Name, home])
      if (child.type !== 'JSXClosingElement') visit(child, home)
    })
  }

  visit(program, top)

  const globals: Name[] = []
  for (const [binding, { outer }] of declared) lookUp(binding.name, outer)?.shadows.push(binding)
  for (const [identifier, scope] of uses) {
    const binding = lookUp(identifier.name, scope)
    if (binding) {
      binding.references.push(identifier)
      bindings.set(identifier, binding)
    } else globals.push(identifier)
  }
  for (const target of assigned) {
    const binding = bindings.get(target)
    if (binding) binding.isReassigned = true
  }
  return { topLevel: top.names ?? new Map(), globals, topLevelAwait, unportable, bindingOf: node => bindings.get(node) }
}
