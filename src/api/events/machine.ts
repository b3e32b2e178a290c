import * as is from '../checks.ts'
import { live, type Rows, testOnly } from '../row.ts'
import { absolutePath, maybeText, path } from './shared.ts'

const timeoutMs = is.optional(is.wholeNumber(1, 600_000))
const duration = is.shape(
  'a number of milliseconds, 0 or more',
  value => Number.isFinite(value) && (value as number) >= 0,
)
const argv = is.shape(
  'a list of strings, the program first',
  value => Array.isArray(value) && is.filled.fits(value[0]) && value.every(is.string.fits),
)
const variables = is.shape(
  'an object of strings',
  value => is.isRecord(value) && Object.values(value).every(is.string.fits),
)
const child = { cwd: is.optional(path), env: is.optional(variables) }
const HELD = ['token', 'subject'] as const
const signalling = {
  signal: is.oneOf(...'TERM KILL INT HUP QUIT USR1 USR2 STOP CONT WINCH'.split(' ').map(name => `SIG${name}`)),
  to: is.oneOf('child', 'group'),
}

/** Checks `e`, then the object of options under its `init`. */
function withInit(shapes: is.Shapes, initShapes: is.Shapes): is.Check {
  const [check, checkInit] = [is.having(shapes), is.having(initShapes)]
  return e => check(e) ?? (is.isRecord(e.init) ? checkInit(e.init) : undefined)
}

const fetching = withInit(
  { url: is.filled },
  { timeoutMs, socketPath: is.optional(absolutePath), redirect: is.optional(is.oneOf('follow', 'manual')) },
)

export const MACHINE = {
  'audio.play': live.method(['clip', ['shouldLoop', 'gain']], { defaults: { shouldLoop: false } }),
  'audio.speak': testOnly.because('tickover has no speech synthesizer').method(['text', ['voice']]),
  'clock.now': live.method([]),
  // `mock.clock` hooks these three in this order, as Claude Code's does.
  'clock.sleep': live.method(['ms', []], { args: { ms: duration }, traits: ['usesBudget', 'waits'] }),
  'clock.after': live.method(['ms'], { kind: 'timer', traits: ['waits'] }),
  'clock.every': live.method(['ms'], { kind: 'timer', traits: ['waits'] }),
  'env.get': live.method(['name'], { pinned: ['name'] }),
  'env.set': live.method(['name', 'value'], { args: { value: maybeText }, pinned: ['name'], traits: ['writes'] }),
  'http.fetch': live.method(['url', 'init'], { args: fetching, traits: ['redirectable', 'fetches'] }),
  'http.stream': live.method(['url', 'init', ['as']], { kind: 'stream', event: 'http.fetch', args: fetching }),
  'process.close': live.method(['...'], { kept: HELD }),
  'process.end': live.method(['...'], { kept: HELD }),
  'process.hookEnv': live.method([]),
  'process.open': live.method(['...'], {
    args: e => ('input' in e ? 'takes no input: write it with $.process.send' : is.checkFields({ argv, ...child }, e)),
    alsoRaises: ['process.spawn'],
    amountsTo: ['process.spawn'],
    traits: ['exactOnly', 'redirectable', 'runsProgram'],
  }),
  'process.read': live.method(['...'], {
    defaults: { as: 'text' },
    args: { as: is.oneOf('text', 'bytes') },
    kept: HELD,
  }),
  'process.run': live.method(['argv', 'init'], {
    args: withInit({ argv, init: is.optional(is.record) }, { ...child, stdin: maybeText, timeoutMs }),
    traits: ['redirectable', 'runsProgram'],
  }),
  'process.send': live.method(['...'], {
    args: e => (typeof (e.text ?? e.base64) === 'string' ? undefined : 'takes { text } or { base64 }, a string'),
    input: { text: is.string },
    kept: HELD,
    alsoRaises: ['process.spawn'],
    traits: ['exactOnly'],
  }),
  'process.signal': live.method(['...'], {
    defaults: { to: 'child' },
    args: signalling,
    input: signalling,
    kept: HELD,
  }),
  'process.spawn': live.method(['...'], {
    kind: 'stream',
    args: { argv, ...child, input: maybeText },
    kept: ['child'],
    chunk: is.objectWith({ stream: is.oneOf('stdout', 'stderr'), text: is.string }),
    traits: ['redirectable', 'runsProgram'],
  }),
  'wasm.compile': live.method(['source'], { kept: ['path'], input: { base64: is.string } }),
} satisfies Rows<'audio' | 'clock' | 'env' | 'http' | 'process' | 'wasm'>
