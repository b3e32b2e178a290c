import fs from 'node:fs'
import path from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { entry } from '../src/base/maps.ts'
import { RULES } from '../src/check/rules.ts'
import { ROOT } from './support/cli.ts'

const SHIPPED = ['README.md', 'LICENSE', ...manifest.files.filter(name => name !== 'dist')].map(name =>
  path.join(ROOT, name),
)
const isShipped = file => SHIPPED.some(shipped => file === shipped || file.startsWith(shipped + path.sep))
const filesIn = place =>
  fs.statSync(place).isFile() ? [place] : fs.readdirSync(place, { recursive: true }).map(name => path.join(place, name))

const parsed = new Map()
function tokensOf(page, ...types) {
  const tokens = entry(parsed, page, () => marked.walkTokens(marked.lexer(fs.readFileSync(page, 'utf8')), one => one))
  return tokens.filter(({ type }) => types.includes(type))
}

/** As GitHub makes them. */
const anchorsOf = page =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )

function works(page, href) {
  const [name, anchor] = href.split('#')
  const file = name ? path.resolve(path.dirname(page), name) : page
  return isShipped(file) && fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor))
}

test('every link in the manual leads to a file that the package holds, and to a heading in it', () => {
  const pages = SHIPPED.flatMap(filesIn).filter(file => file.endsWith('.md'))
  const dead = pages.flatMap(page =>
    tokensOf(page, 'link', 'image')
      .filter(({ href }) => !/^\w+:/.test(href) && !works(page, href))
      .map(({ href }) => `${path.relative(ROOT, page)}: ${href}`),
  )
  expect(dead).toEqual([])
})

test('the README links to every page of the manual', () => {
  const linked = tokensOf(path.join(ROOT, 'README.md'), 'link').map(({ href }) => href)
  const pages = fs.readdirSync(path.join(ROOT, 'docs')).filter(name => name.endsWith('.md'))
  expect(pages.filter(name => !linked.includes(`docs/${name}`))).toEqual([])
})

test('the page of findings names every rule', () => {
  const named = tokensOf(path.join(ROOT, 'docs/findings.md'), 'codespan').map(({ text }) => text)
  expect(Object.keys(RULES).filter(rule => !named.includes(rule))).toEqual([])
})
