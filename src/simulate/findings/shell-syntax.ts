import { programOf } from '../../worlds/virtual/processes.ts'
import { argvOf } from '../tally.ts'
import type { Detector, Findings } from './findings.ts'
import { shortened } from './wording.ts'

const OPERATOR = /^(\|\|?|&&|>>?|2>&1|[12]?>\/dev\/null)$/
/** These hand their arguments to a shell, or take an operator as data. */
const TAKES_OPERATORS =
  /^((ba|z|da|fi)?sh|pwsh|powershell|cmd|env|ssh|adb|watch|tmux|wsl|expr|test|tr|cut|awk|sed|e?grep|rg|column|printf)(\.exe)?$/
/** A program and its arguments in one string. A path may hold spaces. */
const COMMAND_LINE = /^[\w.-]+ /

function mistakeIn(argv: readonly string[]): string | undefined {
  const [program = ''] = argv
  if (COMMAND_LINE.test(program)) return `${shortened(JSON.stringify(program))} is taken as the name of one program`
  if (TAKES_OPERATORS.test(programOf(argv))) return undefined
  // After an option, it may be that option's value.
  const operator = argv.find(
    (word, index) => OPERATOR.test(word) && !(word.length === 1 && /^-\D+$/.test(argv[index - 1] ?? '')),
  )
  return operator && `${programOf(argv)} gets ${operator} as an argument`
}

/** `shell-syntax`: a program is started with words that only a shell would understand. */
export function shellSyntax(findings: Findings): Detector {
  return {
    observe(observer) {
      observer.onCall(/^process\./, call => {
        const mistake = mistakeIn(argvOf(call.method, call.e) ?? [])
        if (mistake) findings.find('shell-syntax', call, () => `$.${call.method} uses no shell, so ${mistake}`)
      })
    },
  }
}
