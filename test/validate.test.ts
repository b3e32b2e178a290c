import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, mod, ROOT, tickover } from './support/cli.ts'

const validate = (...args) => tickover(['plugin', 'validate', ...args])
const MISSPELT = "export const register = on => on('turn.start', $ => $.fs.raed('a'))"

test('the starter mod passes, strictly too', async () => {
  const root = path.join(ROOT, 'templates/starter-mod')
  const { status, stdout } = await validate(root, '--strict')
  expect(status).toBe(0)
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      `Validating plugin manifest: ${path.join(root, '.claude-plugin/plugin.json')}`,
      `Validating hooks: ${path.join(root, 'hooks/hooks.json')}`,
      '  ❯ ./starter.mjs hooks: session.start, tool.call{tool=Read}, command.run{command=readcount}',
      '  ❯ ./starter.mjs calls: $.command.register',
      '✔ Validation passed',
    ]),
  )
})

test('a warning has its place, and fails only under --strict', async () => {
  const root = mod('m', MISSPELT)
  const [plain, strict] = await Promise.all([validate(root), validate(root, '--strict', '--json')])
  expect(plain).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/mod\.tsx:1:53: \$\.fs\.raed does not exist/),
  })
  expect(strict.status).toBe(1)
  expect(JSON.parse(strict.stdout)).toMatchObject({
    success: false,
    contents: [
      {
        warnings: [{ path: 'modules../mod.tsx', position: { line: 1, column: 53 } }],
        modules: [{ module: './mod.tsx', uses: { events: ['turn.start'], calls: ['fs.raed'] } }],
      },
      { file: path.join(root, 'hooks/mod.tsx'), errors: [] },
    ],
  })
})

test("a folder that is missing is reported, and a mod's text stays text", async () => {
  const [missing, escaped] = await Promise.all([
    validate(path.join(folder(), 'gone')),
    validate(mod('m', "import '\\x1b[2J'")),
  ])
  expect(missing).toMatchObject({ status: 1, stderr: '', stdout: expect.stringContaining('gone: no such folder') })
  expect(escaped.stdout).toContain('cannot import "\\x1b[2J"')
})
