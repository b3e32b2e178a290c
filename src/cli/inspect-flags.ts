import { type Command, InvalidArgumentError } from 'commander'

interface Address {
  readonly host: string
  readonly port: number
}

export interface InspectFlags {
  readonly inspect?: Address
  readonly inspectBrk?: Address
}

const DEFAULT: Address = { host: '127.0.0.1', port: 9229 }

function addressOf(text: string): Address {
  const [, ipv6, name, port] = /^(?:(?:\[([\da-f:]+)\]|([\w.-]+)):)?(\d+)$/i.exec(text) ?? []
  if (!(Number(port) < 2 ** 16))
    throw new InvalidArgumentError('It must be PORT or HOST:PORT, with a port up to 65535.')
  return { host: ipv6 ?? name ?? DEFAULT.host, port: Number(port) }
}

export const addInspectFlags = (command: Command): Command =>
  command
    .option('--inspect [=host:port]', `let a debugger attach (default: ${DEFAULT.host}:${DEFAULT.port})`, addressOf)
    .option('--inspect-brk [=host:port]', 'wait for a debugger, and pause before any mod or test runs', addressOf)

/** As in Node, an address comes only after `=`. Commander would take the next word, a path or a prompt, for one. */
export function withInspectPorts(argv: readonly string[]): string[] {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length
  return argv.map((word, index) => (index < end && /^--inspect(-brk)?$/.test(word) ? `${word}=${DEFAULT.port}` : word))
}
