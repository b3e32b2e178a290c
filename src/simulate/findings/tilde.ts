import type { Fields } from '../../api/methods.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { programOf } from '../../worlds/virtual/processes.ts'
import type { Detector, Findings } from './findings.ts'
import { shortened } from './wording.ts'

const UNEXPANDED = /^(~|\$HOME|\$\{HOME\})\//
/** These hand their arguments to a shell, or expand them themselves. */
const EXPANDING =
  /^((ba|z|da|fi)?sh|pwsh|powershell|cmd|env|ssh|scp|rsync|tmux|wsl|git|python3?|node|osascript)(\.exe)?$/
const INPUT_EVENTS = ['tool.call', 'command.run', 'prompt.submit', 'ui.input']
const WRITES = new Set(['fs.write', 'fs.copy', 'fs.rename'])

function pathsOf({ method, e }: TraceRecord<'call'>): unknown[] {
  if (method.startsWith('fs.')) return [e.path, e.from, e.to]
  if (!Array.isArray(e.argv)) return []
  const argv = e.argv.map(String)
  return [(e.init as Fields | undefined)?.cwd ?? e.cwd, ...(EXPANDING.test(programOf(argv)) ? argv.slice(0, 1) : argv)]
}

/** `tilde-path`: a path that only a shell would expand. */
export function tilde(findings: Findings): Detector {
  return {
    observe(observer) {
      /** A path that the person or the model gave is not the mod's mistake. */
      const inputs = new Set<string>()
      observer.onEvent('dispatch', INPUT_EVENTS, ({ e }) => {
        for (const [path] of JSON.stringify(e).matchAll(/(~|\$\{?HOME\}?)\/[^\s"'\\]*/g)) inputs.add(path)
      })
      observer.onCall(/^(fs|process)\./, call => {
        const path = pathsOf(call).find(each => typeof each === 'string' && UNEXPANDED.test(each)) as string | undefined
        if (!path || [...inputs].some(input => input.startsWith(path) || path.startsWith(input))) return
        const folder = path.slice(0, path.indexOf('/'))
        const message = `$.${call.method} was given ${shortened(path)}, which means a folder named ${folder} in the project, not the home folder`
        findings.find('tilde-path', call, () => message, { severity: WRITES.has(call.method) ? 'error' : 'warning' })
      })
    },
  }
}
