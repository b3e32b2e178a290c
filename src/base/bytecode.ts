import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'

// V8's own check does not tell all builds of Node apart.
const FOLDER = path.join(import.meta.dirname, `bytecode-${process.version}-${process.platform}-${process.arch}`)

function readBytecode(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file)
  } catch {
    return undefined
  }
}

/**
 * Compiles some of tickover's own code, from the bytecode that the build left for this Node, if there is any. The
 * build's training runs set the variable below; see scripts/train.js.
 */
export function compileOwn(source: string, filename: string): vm.Script {
  const file = path.join(FOLDER, `${path.basename(filename)}.${source.length}`)
  const script = new vm.Script(source, { filename, cachedData: readBytecode(file) })
  if (process.env.TICKOVER_TRAINING) {
    fs.mkdirSync(FOLDER, { recursive: true })
    process.setMaxListeners(0).on('exit', () => fs.writeFileSync(file, script.createCachedData()))
  }
  return script
}
