import path from 'node:path'
import { Document } from '../plugin/document.ts'
import { isFile, isFolder } from '../plugin/files.ts'
import { manifestFile } from '../plugin/layout.ts'
import { isMarketplace, listingsOf, Marketplace, marketplaceFile } from '../plugin/marketplace.ts'
import { type AuditNote, NOT_AUDITED } from './report.ts'

/** What a marketplace's entry can add to a plugin that runs by itself. */
const LISTED_PARTS = ['hooks', 'mcpServers', 'lspServers', 'monitors', 'experimental']

/** Why a marketplace's entry cannot be audited in full, if so. */
export function declaredByListing(entry: unknown): string | undefined {
  const parts = LISTED_PARTS.filter(part => part in Object(entry))
  return parts.length > 0 ? `the marketplace declares its ${parts.join(', ')}` : undefined
}

export const hasPlugin = (dir: string): boolean =>
  isFile(manifestFile(dir)) || isFile(path.join(dir, 'hooks', 'hooks.json'))

/** The plugins that a folder stands for. What a marketplace lists but does not hold is noted, not passed over. */
export function foldersIn(dir: string, notes: AuditNote[]): string[] {
  if (!isMarketplace(dir)) return [path.resolve(dir)]
  const document = new Document(marketplaceFile(dir), 'marketplace')
  const marketplace = document.parse(Marketplace)
  const listings = listingsOf(document, marketplace)
  document.throwFirstError()
  const listed = (marketplace?.plugins ?? []).flatMap(({ name }, index) => {
    const folder = listings.find(listing => listing.index === index)?.folder
    const note = (why: string) => {
      const { file, line } = document.positionOf(['plugins', index])
      notes.push({ rule: NOT_AUDITED, mod: name, file, line, message: `Not audited: ${why}` })
    }
    const declared = declaredByListing(Object(document.json?.plugins)[index])
    if (declared) note(declared)
    if (folder !== undefined && (hasPlugin(folder) || !isFolder(folder))) return folder
    note(folder === undefined ? 'its source is not in this folder' : 'it has no manifest and no hooks.json')
    return []
  })
  return hasPlugin(dir) ? [path.resolve(dir), ...listed] : listed
}
