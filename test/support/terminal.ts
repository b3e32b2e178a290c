import { spawn } from '@lydell/node-pty'
import xterm from '@xterm/headless'
import { expect, onTestFinished, vi } from 'vitest'
import { CLI, cleanEnv, folder } from './cli.ts'

export const KEYS = {
  enter: '\r',
  tab: '\t',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  pageUp: '\x1b[5~',
  ctrlC: '\x03',
  ctrlD: '\x04',
  ctrlU: '\x15',
  ctrlX: '\x18',
}

/** Runs the built CLI in a pseudo-terminal, and shows what a terminal emulator makes of its output. */
export function openTerminal(args, { columns = 80, rows = 30, cwd = folder(), env = {} } = {}) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true })
  const child = spawn(process.execPath, [CLI, ...args], {
    cols: columns,
    rows,
    cwd,
    name: 'xterm-256color',
    env: cleanEnv(env),
  })
  let isRunning = true
  onTestFinished(() => void (isRunning && child.kill('SIGKILL')))

  const lines = () => {
    const buffer = emulator.buffer.active
    return Array.from({ length: emulator.rows }, (_, row) =>
      buffer.getLine(buffer.baseY + row).translateToString(true, 0, emulator.cols),
    )
  }
  const until = check => vi.waitFor(check, { timeout: 30_000, interval: 10 })

  const terminal = {
    child,
    emulator,
    lines,
    until,
    /** All that the program has written. */
    output: '',
    text: () => lines().join('\n').replaceAll('\u00a0', ' '),
    exited: new Promise(resolve =>
      child.onExit(({ exitCode }) => {
        isRunning = false
        emulator.write('', () => resolve(exitCode))
      }),
    ),
    type: keys => child.write(keys),
    send: line => child.write(line + KEYS.enter),
    shows: pattern => until(() => expect(terminal.text()).toMatch(pattern)),
    hides: pattern => until(() => expect(terminal.text()).not.toMatch(pattern)),
    /** Where `text` is on the screen, from 0. */
    find(text) {
      const row = lines().findIndex(line => line.includes(text))
      return { row, column: lines()[row].indexOf(text) }
    },
    drag(from, to) {
      const at = ({ column, row }) => `${column + 1};${row + 1}`
      child.write(`\x1b[<0;${at(from)}M${from === to ? '' : `\x1b[<32;${at(to)}M`}\x1b[<0;${at(to)}m`)
    },
    click(text) {
      const place = terminal.find(text)
      terminal.drag(place, place)
    },
    resize(newColumns, newRows = rows) {
      emulator.resize(newColumns, newRows)
      child.resize(newColumns, newRows)
    },
  }
  child.onData(data => {
    terminal.output += data
    emulator.write(data)
  })
  return terminal
}
