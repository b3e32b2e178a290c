// Where Windows differs: names of variables ignore case, and many programs are batch files.
import fs from 'node:fs'
import path from 'node:path'

type Environment = Record<string, string | undefined>

/** A copy in which `PATH` finds `Path`. Of two spellings, the first is kept, with the value of the last. */
export function ignoringCase(given: Readonly<Environment>): Environment {
  const spelled = (env: Environment, name: string | symbol): string =>
    Object.keys(env).find(key => key.toUpperCase() === String(name).toUpperCase()) ?? (name as string)
  const copy = new Proxy<Environment>(
    {},
    {
      get: (env, name) => env[spelled(env, name)],
      set: (env, name, value) => Reflect.set(env, spelled(env, name), value),
      deleteProperty: (env, name) => delete env[spelled(env, name)],
      getOwnPropertyDescriptor: (env, name) => Reflect.getOwnPropertyDescriptor(env, spelled(env, name)),
    },
  )
  return Object.assign(copy, given)
}

/** A bare name is not looked for in the working folder, where a cloned repository could have put a `git.cmd`. */
function findProgram(name: string, cwd: string, env: Environment): string | undefined {
  const folders = /[\\/]/.test(name) ? [cwd] : (env.PATH ?? '').replaceAll('"', '').split(';').filter(path.isAbsolute)
  const endings = (env.PATHEXT ?? '.com;.exe;.bat;.cmd').toLowerCase().split(';')
  const names = endings.includes(path.extname(name).toLowerCase() || '.') ? [name] : endings.map(end => name + end)
  return folders.flatMap(folder => names.map(each => path.resolve(folder, each))).find(file => fs.existsSync(file))
}

/** The program's file. Throws where there is none, or where an argument would not stay text. */
export function programFor([name = '', ...args]: readonly string[], cwd: string, env: Environment): string {
  const file = findProgram(name, cwd, env)
  if (file === undefined) throw new Error(`ENOENT: no program "${name}"`)
  // A batch file reads its arguments a second time, and there a quote ends the protection of what follows it.
  if (/\.(bat|cmd)$/i.test(file) && /[\r\n]|".*[&|<>^]/.test(args.join(' '))) {
    throw new Error(
      `${path.basename(file)} is a batch file, which cannot take a line break, or & | < > ^ after a quote`,
    )
  }
  return file
}
