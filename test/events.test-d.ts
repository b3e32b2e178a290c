// Checked by `npm run typecheck`, and never run: each marked line must be an error.
import type { Kernel } from '../src/kernel/kernel.ts'
import { envelopeOf, raiseClassic } from '../src/nouns/classic.ts'

declare const kernel: Kernel

const start = { cwd: '/', surface: null, isInteractive: false }
const { cwd } = await kernel.raise('session.start', start, { core: e => ({ cwd: e.cwd }) })
// @ts-expect-error a misspelt event
kernel.raise('session.strat', start)
// @ts-expect-error a name that could be anything
kernel.raise(cwd, start)
// @ts-expect-error a payload that lacks a field
kernel.raise('session.start', { cwd })
// @ts-expect-error a wrong result at the bottom
kernel.raise('session.start', start, { core: () => ({ cwd: 42 }) })
// @ts-expect-error a field that the result does not have
kernel.raise('session.start', start).then(result => result.sessionId)

kernel.serve({ 'session.cwd': () => cwd, 'env.get': ({ name }) => name })
// @ts-expect-error a misspelt event
kernel.serve({ 'sesion.cwd': () => cwd })
// @ts-expect-error a wrong value
kernel.serve({ 'session.cwd': () => 42 })
// @ts-expect-error a field that the payload does not have
kernel.serve({ 'env.get': ({ key }) => key })

raiseClassic(kernel, envelopeOf('id', cwd), 'SessionStart', { source: 'clear' })
// @ts-expect-error a misspelt event
raiseClassic(kernel, envelopeOf('id', cwd), 'SessionStrat', { source: 'clear' })
// @ts-expect-error another event's fields
raiseClassic(kernel, envelopeOf('id', cwd), 'SessionStart', { reason: 'clear' })
