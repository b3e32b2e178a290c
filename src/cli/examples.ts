import fs from 'node:fs'
import path from 'node:path'
import { shippedFolder } from '../authoring/shipped.ts'

/** What the manual's commands name, so that they work in an install as they do in a clone. */
const FOLDERS = ['examples', 'mods', 'templates']

/** Nothing is mixed into a folder of the person's own. Gives the line to print. */
function copy(folder: string): string {
  const shipped = shippedFolder(folder)
  if (fs.existsSync(folder)) {
    const isOurs = fs.readdirSync(shipped).every(name => fs.existsSync(path.join(folder, name)))
    return `kept  ${folder}/, which was there already${isOurs ? '' : "; for tickover's, run this in a new subfolder"}`
  }
  fs.cpSync(shipped, folder, { recursive: true })
  // The hosts are ES modules, whatever the project around them is.
  if (folder === 'examples') fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }\n')
  return `wrote ${folder}/`
}

export function copyExamples(): void {
  for (const folder of FOLDERS) console.log(copy(folder))
}
