const { getPrototypeOf } = Object

export function register(on) {
  on('command.run', () => {
    const [asyncFunction, generator, asyncGenerator] = [async () => {}, function* () {}, async function* () {}].map(getPrototypeOf)
    const unnamed = {
      asyncFunction,
      AsyncFunction: asyncFunction.constructor,
      generator,
      generatorObject: generator.prototype,
      GeneratorFunction: generator.constructor,
      asyncGenerator,
      asyncGeneratorObject: asyncGenerator.prototype,
      AsyncGeneratorFunction: asyncGenerator.constructor,
      asyncIterator: getPrototypeOf(asyncGenerator.prototype),
      mapIterator: getPrototypeOf(new Map().keys()),
      setIterator: getPrototypeOf(new Set().keys()),
      stringIterator: getPrototypeOf(''[Symbol.iterator]()),
      matchIterator: getPrototypeOf(''.matchAll(/x/g)),
      parseInt,
    }
    return { text: Object.keys(unnamed).filter(name => !Object.isFrozen(unnamed[name])).join() }
  })
}
