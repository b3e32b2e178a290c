import type { X } from './x'
export type A = 1
