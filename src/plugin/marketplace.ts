import path from 'node:path'
import * as v from 'valibot'
import { Document } from './document.ts'
import { isFile } from './files.ts'

const Marketplace = v.looseObject({
  name: v.string(),
  metadata: v.optional(v.looseObject({ pluginRoot: v.optional(v.string()) })),
  plugins: v.array(v.looseObject({ name: v.string(), source: v.union([v.string(), v.looseObject({})]) })),
})

export const marketplaceFile = (dir: string): string => path.resolve(dir, '.claude-plugin', 'marketplace.json')

export const isMarketplace = (dir: string): boolean => isFile(marketplaceFile(dir))

/** The folders of a marketplace's plugins. Those that it fetches from elsewhere are left out. */
export function marketplaceFolders(dir: string): string[] {
  const document = new Document(marketplaceFile(dir), 'marketplace')
  const { plugins = [], metadata } = document.parse(Marketplace) ?? {}
  document.throwFirstError()
  return plugins.flatMap(({ source }) => {
    if (typeof source !== 'string') return []
    return path.resolve(dir, source.startsWith('.') ? '' : (metadata?.pluginRoot ?? ''), source)
  })
}
