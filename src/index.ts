export type * from './library/api.d.ts'
export { createEngine } from './library/engine.ts'
export { paint } from './library/paint.ts'
