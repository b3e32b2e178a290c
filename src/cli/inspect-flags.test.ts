import { Command } from 'commander'
import { expect, test } from 'vitest'
import { addInspectFlags, withInspectPorts } from './inspect-flags.ts'

test.each([
  [['--inspect', 'dir'], { inspect: { host: '127.0.0.1', port: 9229 } }, ['dir']],
  [['--inspect-brk=9300'], { inspectBrk: { host: '127.0.0.1', port: 9300 } }, []],
  [['--inspect=[::1]:0'], { inspect: { host: '::1', port: 0 } }, []],
  [['--', '--inspect'], {}, ['--inspect']],
])('%j', (words, flags, args) => {
  const command = addInspectFlags(new Command().allowExcessArguments()).parse(withInspectPorts(words), { from: 'user' })
  expect([command.opts(), command.args]).toEqual([flags, args])
})
