// Commander would drop these flags without a word, and a dropped `--deny` is a guard that the person believes is up.
import { type Command, InvalidArgumentError, type Option } from 'commander'
import { InputError } from '../base/errors.ts'

/** For a flag that names one input, where a second would push out the first. */
export function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined && earlier !== value) throw new InvalidArgumentError('It can be given only once.')
  return value
}

const nameOf = (command: Command): string => `${command.parent ? `${nameOf(command.parent)} ` : ''}${command.name()}`

function handOver(option: Option, value: unknown, command: Command): void {
  const own = command.options.find(({ long }) => long === option.long)
  if (!own) {
    const hint = option.short === '-p' ? `; to send a prompt that is a command's name, pipe it to -p` : ''
    throw new InputError(`"${nameOf(command)}" does not take ${option.short ?? option.long}${hint}`)
  }
  const key = own.attributeName()
  const later = command.getOptionValue(key) ?? []
  if (Array.isArray(value)) command.setOptionValue(key, [...value, ...later])
  else if (command.getOptionValueSource(key) !== 'cli' || later === value) command.setOptionValue(key, value)
  else throw new InputError(`${option.long} can be given only once`)
}

/** A flag that stands before a command's name is handed to that command, or refused if it has no such flag. */
export function obeyEarlyFlags(program: Command, command: Command): void {
  if (command === program) return
  for (const option of program.options) {
    const key = option.attributeName()
    if (program.getOptionValueSource(key) === 'cli') handOver(option, program.getOptionValue(key), command)
  }
}
