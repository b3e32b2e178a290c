// An element in the props of an offered component stays with its author. The component gets a node that holds its place.
import { FIRST_SLOT, isElementName } from '../../../api/elements.ts'
import type { Draft } from './jsx.ts'
import { isPlain } from './seal.ts'

export function withSlots(value: unknown, slots: unknown[]): unknown {
  if (Array.isArray(value)) return value.map(item => withSlots(item, slots))
  if (!isPlain(value)) return value
  if (isElementName(value.type) || value.type === 'engine') {
    return { type: 'engine', ref: FIRST_SLOT + slots.push(value) - 1 }
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSlots(item, slots)]))
}

export function fillSlots(node: unknown, slots: unknown[]): unknown {
  if (typeof node === 'string' || slots.length === 0) return node
  const { type, ref, children } = node as Draft
  if (type === 'engine') return slots[(ref as number) - FIRST_SLOT] ?? node
  return children ? { ...(node as Draft), children: children.map(child => fillSlots(child, slots)) } : node
}
