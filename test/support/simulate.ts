import { simulate } from '../../src/simulate/index.ts'
import { parseScenario } from '../../src/simulate/scenario/read.ts'
import { folder, mod } from './cli.ts'

const moduleOf = body => `import { atom, read, update } from 'claude-code'
export function register(on, options) {\n${body}\n}`

/** Simulates mods, each given as the body of its `register`. One that comes without a name is `probe`. */
export async function run(sources, scenario = {}, { manifest, ...options } = {}) {
  const bodies = Object.entries(typeof sources === 'string' ? { probe: sources } : sources)
  const dirs = bodies.map(([name, body]) => mod(name, moduleOf(body), { manifest }))
  const file = parseScenario(JSON.stringify(scenario, null, 2), 'scenario.json')
  const report = await simulate({ ...file.scenario, locate: file.locate, dirs, cwd: folder(), ...options })
  const lines = moduleOf(bodies[0][1]).split('\n')
  return { ...report, markedLine: lines.findIndex(line => line.includes('// here')) + 1 }
}

// Pieces of mods and of scenarios.
export const start = body => `on('session.start', async ($, e, next) => {\n${body}\nreturn next(e) })`
export const command = (name, body) =>
  `on('command.run', { command: '${name}' }, async ($, e) => {\n${body}\nreturn { text: 'ok' } })`
export const register = name => `await $.command.register({ name: '${name}', description: 'x' })`
export const ref = key => `{ plugin: 'probe', key: '${key}' }`

export const SLOW = { at: '0', slow: { calls: ['process.*'], by: '25s' } }
export const PROMPTS = { at: '1m', every: '10m', prompt: 'go on' }
export const WATCH = { at: '1m', command: '/watch' }
export const RELOAD = { at: '20m15s', reload: true }
export const CLEAR = { at: '30m', clear: true }
export const SECOND_SESSION = { at: '10m', open: true }
