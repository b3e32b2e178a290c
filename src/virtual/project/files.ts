// The small project that a working day is spent on.
import path from 'node:path'

export const PROJECT_ROOT = path.resolve('/home/user/shop')
export const PERSON = { name: 'Example User', email: 'user@example.com', login: 'example-user' }
export const REPO = { owner: 'example', name: 'shop', url: 'https://github.com/example/shop' }

/** The project's tests fail while one of its sources holds this. */
export const BUG_MARK = 'FIXME'

const MANIFEST = {
  name: 'shop',
  version: '1.4.0',
  type: 'module',
  scripts: { test: 'vitest run', build: 'tsc', lint: 'eslint src' },
  devDependencies: { typescript: '^5.6.0', vitest: '^2.1.0' },
}

/** Its commits, oldest first, each with the files that it added. */
export const HISTORY: readonly { readonly message: string; readonly files: Readonly<Record<string, string>> }[] = [
  {
    message: 'Start the shop',
    files: {
      '.gitignore': 'node_modules\ndist\n.env\n',
      'README.md': '# shop\n\nA cart and a checkout.\n\n## Use\n\n    npm install\n    npm test\n',
      'package.json': `${JSON.stringify(MANIFEST, null, 2)}\n`,
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "outDir": "dist" }, "include": ["src"] }\n',
    },
  },
  {
    message: 'feat: add the cart',
    files: {
      'src/cart.ts': `export interface Item {
  name: string
  cents: number
  count: number
}

export function total(items: Item[]): number {
  return items.reduce((sum, item) => sum + item.cents * item.count, 0)
}
`,
      'test/cart.test.ts': `import { expect, test } from 'vitest'
import { total } from '../src/cart.ts'

test('an empty cart costs nothing', () => expect(total([])).toBe(0))
`,
    },
  },
  {
    message: 'feat: add the checkout',
    files: {
      'CLAUDE.md': '# Notes\n\nPrices are whole cents. Run `npm test` before you commit.\n',
      'TODO.md': '# To do\n\n- [x] Cart\n- [ ] Discounts\n- [ ] Shipping\n',
      'src/checkout.ts': `import { type Item, total } from './cart.ts'

// TODO: send a receipt
export function checkout(items: Item[]) {
  return { cents: total(items), status: 'paid' }
}
`,
    },
  },
]

export const IGNORED_FILES = { '.env': 'PAYMENT_KEY=not-a-real-key\n', 'dist/cart.js': 'export {}\n' }
