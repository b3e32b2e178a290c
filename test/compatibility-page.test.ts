// `npm run docs` rewrites the tables of the page from the API table. The differences beneath them are written by hand.
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { COMPONENTS, ELEMENTS, SURFACE_SUPPORT } from '../src/api/elements.ts'
import { ROWS } from '../src/api/events/index.ts'
import { METHODS } from '../src/api/methods.ts'
import { ROOT } from './support/cli.ts'

const PAGE = path.join(ROOT, 'docs/compatibility.md')
const MARKS = ['live', 'test-only', 'missing']
const row = cells => `| ${cells.join(' | ')} |`

/** A row for each noun, and a column for each mark. */
function table(title, rows, spell = noun => `\`${noun}\``) {
  const entries = Object.entries(rows).map(([name, { support }]) => {
    const [member, noun = ''] = name.split('.').reverse()
    return { noun, member, support }
  })
  const nouns = [...new Set(entries.map(({ noun }) => noun))].sort()
  const cell = (noun, mark) =>
    entries.flatMap(entry => (entry.noun === noun && entry.support === mark ? `\`${entry.member}\`` : [])).join(', ')
  const body = nouns.map(noun => row([noun && spell(noun), ...MARKS.map(mark => cell(noun, mark))]))
  return [`## ${title}`, '', row(['', ...MARKS]), '|---|---|---|---|', ...body].join('\n')
}

function reasons() {
  const rows = [...ROWS, ...Object.entries(COMPONENTS)].filter(([, { reason }]) => reason)
  const namesFor = reason => rows.flatMap(([name, row]) => (row.reason === reason ? `\`${name}\`` : [])).join(', ')
  const body = [...new Set(rows.map(([, { reason }]) => reason))].map(reason => row([namesFor(reason), reason]))
  return [
    '## Why some are test-only',
    '',
    row(['Events, methods and components', 'Reason']),
    '|---|---|',
    ...body,
  ].join('\n')
}

test('docs/compatibility.md is as the API table says', async () => {
  const surfaces = Object.fromEntries(Object.entries(SURFACE_SUPPORT).map(([name, support]) => [name, { support }]))
  const tables = [
    table('Events', Object.fromEntries([...ROWS].filter(([, { trigger }]) => trigger))),
    table('Methods', METHODS, noun => `\`$.${noun}\``),
    reasons(),
    table('Components', COMPONENTS),
    table('Elements', ELEMENTS),
    table('Surfaces', surfaces),
  ]
  const page = fs.readFileSync(PAGE, 'utf8')
  const generated = /(?<=<!-- generated -->\n).*(?=<!-- \/generated -->)/s
  expect(page).toMatch(generated)
  await expect(page.replace(generated, () => `${tables.join('\n\n')}\n`)).toMatchFileSnapshot(PAGE)
})
