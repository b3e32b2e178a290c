import fs from 'node:fs'
import { shippedFolder } from '../authoring/shipped.ts'

/** What the manual's commands name, so that they work in an install as they do in a clone. */
const FOLDERS = ['examples', 'mods', 'templates']

export function copyExamples(): void {
  for (const folder of FOLDERS) {
    const isThere = fs.existsSync(folder)
    if (!isThere) fs.cpSync(shippedFolder(folder), folder, { recursive: true })
    console.log(isThere ? `kept  ${folder}/, which was there already` : `wrote ${folder}/`)
  }
}
