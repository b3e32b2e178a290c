import vm from 'node:vm'

/** Runs a linked program as a realm would, and gives its entry's namespace. */
export async function runProgram(program, { builtins = {}, globals = {} } = {}) {
  const context = vm.createContext(globals)
  const namespaces = new Map(Object.entries(builtins))
  let finished: unknown
  function load(file) {
    if (namespaces.has(file)) return namespaces.get(file)
    const namespace = Object.create(null)
    namespaces.set(file, namespace)
    const define = (name, get) => Object.defineProperty(namespace, name, { get, enumerable: true })
    const { code } = program.modules.find(module => module.file === file)
    finished = vm.compileFunction(code, ['__module'], { filename: file, parsingContext: context })({
      export: getters => Object.entries(getters).map(([name, get]) => define(name, get)),
      exportAll: other =>
        Object.keys(other).map(name => name === 'default' || name in namespace || define(name, () => other[name])),
      import: load,
      meta: { file },
    })
    return namespace
  }
  const namespace = load(program.entry)
  await finished
  return namespace
}
