import { messageOf } from '../../base/errors.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'
import { type ProcessScript, programOf } from '../../worlds/virtual/processes.ts'
import { git } from './git.ts'
import { GitHub } from './github.ts'
import { type Answer, failure, lookUp } from './program.ts'
import { Repository } from './repository.ts'
import { type Run, runLine } from './shell.ts'
import { UTILITIES } from './utilities.ts'

/** Puts the project in the world's files. Gives the programs that work on it, which leave unknown uses unanswered. */
export function installProject(world: VirtualWorld): ProcessScript {
  const repo = new Repository(world)
  const github = new GitHub(repo)

  function answer(argv: readonly string[], cwd: string, input: string): Answer {
    const program = programOf(argv)
    const words = argv.slice(1)
    if (program === 'git') return git(repo, words, cwd)
    if (program === 'gh') return github.run(words)
    if (!/^(ba|z)?sh$/.test(program))
      return lookUp(UTILITIES, program)?.({ words, cwd, input, repo, files: world.files })
    const flag = words.findIndex(word => /^-l?c$/.test(word))
    return flag < 0 ? undefined : runLine(words[flag + 1] ?? '', cwd, run)
  }

  const run: Run = (argv, cwd, input) => {
    try {
      const given = answer(argv, cwd, input)
      return typeof given === 'string' ? { stdout: given } : given
    } catch (error) {
      // Such as a file that is not there.
      return failure(`${programOf(argv)}: ${messageOf(error)}`)
    }
  }

  return ({ argv, cwd, input }) => run(argv, cwd, input)
}
