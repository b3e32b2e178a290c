// The events, methods, components and elements that an engine declares to mod authors.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { Sandbox } from './sandbox.mjs'

const PROBE = path.resolve(import.meta.dirname, '../probe')
const TSC = path.resolve(import.meta.dirname, '../../node_modules/typescript/bin/tsc')
const DECLARATIONS = '.claude-plugin/types/claude-code/index.d.ts'

// The compiler spells a union out in its error, however the declarations build it.
const QUESTION = `import type { Elements, EngineInterface as Dollar, EventName, RenderComponent } from 'claude-code'
type Method = { [N in keyof Dollar & string]: \`\${N}.\${keyof Dollar[N] & string}\` }[keyof Dollar & string]
type Element = { [S in keyof Elements]: keyof Elements[S] & string }[keyof Elements]
export const names: \`event \${EventName}\` | \`method $.\${Method}\` | \`component \${RenderComponent}\` | \`element \${Element}\` = 0
`

/** Such as `event turn.start` and `method $.fs.read`. */
export async function namesOf(cli) {
  const sandbox = new Sandbox(PROBE, cli)
  const mod = sandbox.caseDir
  try {
    // Claude Code writes its declarations into a mod that it watches. tickover has a command for that.
    sandbox.env.CLAUDE_CODE_PLUGIN_DIR_WATCH = '1'
    await sandbox.run(['-p', '/probe', '--plugin-dir', mod])
    if (!fs.existsSync(path.join(mod, DECLARATIONS))) await sandbox.run(['types', mod])
    fs.writeFileSync(path.join(mod, 'question.ts'), QUESTION)
    const flags = ['--ignoreConfig', '--noEmit', '--noErrorTruncation', '--skipLibCheck', '--strict']
    const { stdout } = spawnSync(process.execPath, [TSC, ...flags, DECLARATIONS, 'question.ts'], {
      cwd: mod,
      encoding: 'utf8',
    })
    const names = [...stdout.matchAll(/"((?:event|method|component|element) [^"]+)"/g)].map(([, name]) => name)
    if (names.length === 0) throw new Error(`${cli.join(' ')} gave no declarations to read:\n${stdout}`)
    return new Set(names)
  } finally {
    await sandbox.dispose()
  }
}
