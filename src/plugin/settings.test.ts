import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { resolveOptions } from './options.ts'
import {
  filesWithIgnoredOptions,
  hooksDisabledBy,
  isEnabled,
  optionsFor,
  readSettings,
  settingsOf,
} from './settings.ts'

function read(files, flag, env = {}) {
  const root = folder(files)
  return readSettings({ cwd: path.join(root, 'work'), env: { HOME: path.join(root, 'Zoë K'), ...env }, flag })
}
const configured = (name, options, more) => JSON.stringify({ pluginConfigs: { [name]: { options } }, ...more }, null, 2)

describe('settings', () => {
  test('each source overrides the one before, key by key, but a project sets no options', () => {
    const settings = read(
      {
        'Zoë K/.claude/settings.json': configured('m@inline', { a: 1, b: 1, list: ['x'] }, { allow: ['Read'] }),
        'work/.claude/settings.json': configured('m', { b: 2, c: 2, list: ['y'] }, { allow: ['Edit', 'Read'] }),
        'work/.claude/settings.local.json': configured(
          'm',
          { c: 3, d: 3 },
          { enabledPlugins: { 'off@inline': false } },
        ),
      },
      configured('m', { d: 4 }),
    )
    expect(optionsFor(settings, 'm')).toEqual({ a: 1, b: 1, d: 4, list: ['x'] })
    expect(filesWithIgnoredOptions(settings, 'm')).toEqual([settings.files.project, settings.files.local])
    expect(optionsFor(settings, 'constructor')).toEqual({})
    expect(settings.merged.allow).toEqual(['Read', 'Edit'])
    expect([isEnabled(settings, 'm'), isEnabled(settings, 'off')]).toEqual([true, false])
  })

  test("a project cannot undo the user's disableAllHooks", () => {
    const settings = read({
      'Zoë K/.claude/settings.json': '{"disableAllHooks": true}',
      'work/.claude/settings.json': '{"disableAllHooks": false}',
    })
    expect(hooksDisabledBy(settings)).toBe(settings.files.user)
  })

  test("an installed mod's options count only where the settings stand for Claude Code's", () => {
    const pluginConfigs = {
      'm@one': { options: { a: 1, b: 1 } },
      m: { options: { b: 2 } },
      'mm@one': { options: { c: 3 } },
    }
    const installed = flag => optionsFor(settingsOf({ flag }, { installed: 'flag' }), 'm')
    expect(optionsFor(settingsOf({ flag: { pluginConfigs } }), 'm')).toEqual({ b: 2 })
    expect(installed({ pluginConfigs })).toEqual({ a: 1, b: 2 })
    pluginConfigs['m@two'] = { options: { a: 2 } }
    expect(installed({ pluginConfigs, enabledPlugins: { 'm@two': true } })).toEqual({ a: 2, b: 2 })
    expect(() => installed({ pluginConfigs })).toThrow('options for m@one and m@two')
  })

  test('CLAUDE_CONFIG_DIR moves the settings of the user', () => {
    const env = { CLAUDE_CONFIG_DIR: folder({ 'settings.json': '{"a": 1}' }) }
    expect(read({ 'Zoë K/.claude/settings.json': '{"b": 1}' }, undefined, env).merged).toEqual({ a: 1 })
  })

  test('a file may have a BOM and CRLF, or be empty', () => {
    const saved = `\uFEFF${configured('m', { city: 'Zürich' }).replaceAll('\n', '\r\n')}`
    const settings = read({ 'work/my settings.json': saved, 'work/.claude/settings.json': '\r\n' }, 'my settings.json')
    expect(optionsFor(settings, 'm')).toEqual({ city: 'Zürich' })
  })

  test('what is broken or missing is named', () => {
    expect(() => read({ 'work/.claude/settings.json': '{\n"a": 1,\n}' })).toThrow(/settings\.json:2:7: .*comma/)
    expect(() => read({}, '{"a" 1}')).toThrow('--settings:1:6: invalid JSON: colon expected')
    expect(() => read({}, 'gone.json')).toThrow(/gone\.json: no such file/)
  })

  test.each([
    ['{"disableAllHooks": "true"}', '1:21: disableAllHooks must be true or false'],
    ['{"permissions": {"deny": "Read"}}', '1:26: permissions.deny must be a list'],
    ['{"pluginConfigs": 5}', '1:19: pluginConfigs must be an object'],
    ['{"pluginConfigs": {"m": "fast"}}', '1:25: pluginConfigs.m must be an object'],
    ['{"pluginConfigs": {"m": {"options": []}}}', '1:37: pluginConfigs.m.options must be an object'],
    ['{"enabledPlugins": ["m@inline"]}', '1:20: enabledPlugins must be an object'],
    ['{"enabledPlugins": {"m@inline": "false"}}', '1:33: enabledPlugins.m@inline must be true or false'],
  ])('%s is refused, not ignored', (text, message) => {
    expect(() => read({}, text)).toThrow(`--settings:${message}`)
  })
})

describe('options', () => {
  const userConfig = {
    every: { type: 'number', default: 30, min: 5, max: 60 },
    limit: { type: 'number' },
    mode: { type: 'string', options: ['short', 'long'], default: 'short' },
    tags: { type: 'string', multiple: true, default: ['a'] },
  }

  test('defaults fill what is unset or unlisted, and undeclared keys pass', () => {
    const options = resolveOptions({ name: 'm', userConfig }, { mode: 'other', tags: ['b'], extra: 1 })
    expect(options).toEqual({ every: 30, limit: '', mode: 'short', tags: ['b'], extra: 1 })
  })

  test.each([
    [{ every: '12' }, 'option "every" of m must be a number, not "12"'],
    [{ every: 4 }, 'at least 5'],
    [{ every: 61 }, 'at most 60'],
    [{ tags: [1] }, 'a list of strings'],
  ])('%j is refused', (given, message) => {
    expect(() => resolveOptions({ name: 'm', userConfig }, given)).toThrow(message)
  })

  test('a required option needs a value', () => {
    expect(() => resolveOptions({ name: 'm', userConfig: { key: { type: 'string', required: true } } })).toThrow(
      'required',
    )
  })
})
