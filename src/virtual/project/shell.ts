// Enough of a shell for lists, pipes and `cd`. A line that needs more is not known.
import path from 'node:path'
import { parse, type SyntaxNode } from 'unbash'
import type { ProcessReply } from '../../worlds/virtual/processes.ts'

/** Gives nothing for a program that is not known. */
export type Run = (argv: readonly string[], cwd: string, input: string) => ProcessReply | undefined

const joined = (first: ProcessReply, second: ProcessReply): ProcessReply => ({
  stdout: (first.stdout ?? '') + (second.stdout ?? ''),
  stderr: (first.stderr ?? '') + (second.stderr ?? ''),
  exitCode: second.exitCode,
  ms: (first.ms ?? 0) + (second.ms ?? 0),
})

export function runLine(line: string, startFolder: string, run: Run): ProcessReply | undefined {
  let cwd = startFolder

  function command(
    { name, args, suffix }: Extract<SyntaxNode, { type: 'Command' }>,
    input: string,
  ): ProcessReply | undefined {
    const words = name ? [name, ...args] : []
    if (words.some(({ text }) => /[$`]/.test(text.replace(/'[^']*'/g, '')))) return undefined
    const argv = words.map(word => (word.type === 'Word' ? word.value : word.text))
    if (argv[0] === 'cd') cwd = path.resolve(cwd, argv[1] ?? '.')
    let reply = argv[0] === 'cd' ? {} : run(argv, cwd, input)
    for (const redirect of suffix) {
      if (!reply || redirect.type !== 'Redirect') continue
      const isOfErrors = redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2
      const target = redirect.target?.value
      if (target === '/dev/null') reply = { ...reply, [isOfErrors ? 'stderr' : 'stdout']: '' }
      else if (isOfErrors && target === '1')
        reply = { ...reply, stdout: (reply.stdout ?? '') + (reply.stderr ?? ''), stderr: '' }
      else return undefined
    }
    return reply
  }

  function evaluate(node: SyntaxNode, input = ''): ProcessReply | undefined {
    if (node.type === 'Command') return command(node, input)
    if (node.type === 'Statement') return evaluate(node.command)
    if (node.type !== 'Script' && node.type !== 'AndOr' && node.type !== 'Pipeline') return undefined
    const isPipe = node.type === 'Pipeline'
    let all: ProcessReply = {}
    for (const [index, part] of node.commands.entries()) {
      const operator = node.type === 'AndOr' ? node.operators[index - 1] : undefined
      if (operator === (all.exitCode ? '&&' : '||')) continue
      const reply = evaluate(part, isPipe ? all.stdout : '')
      if (!reply) return undefined
      all = joined(isPipe ? { ...all, stdout: '' } : all, reply)
    }
    return all
  }

  return evaluate(parse(line))
}
