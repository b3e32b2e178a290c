import { Command, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { InputError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { addRunFlags, denyOption, repeated } from './flags.ts'
import { addInspectFlags, withInspectPorts } from './inspect-flags.ts'
import { failOnLostOutput } from './lost-output.ts'
import { obeyEarlyFlags, once } from './placement.ts'

const program = new Command('tickover').description(manifest.description).version(manifest.version)
const commandNames = (): string[] => program.commands.map(command => command.name())

addInspectFlags(addRunFlags(program))
  .enablePositionalOptions()
  .hook('preAction', obeyEarlyFlags)
  .hook('preAction', async (_, command) => {
    const flags = command.opts()
    if (flags.inspect || flags.inspectBrk) (await import('./inspect.ts')).inspect(flags)
  })
  .argument('[prompt]', 'with -p: a prompt or a /command')
  .action(async (_, flags) => (await import('./run.ts')).run(program.args, flags, commandNames()))

const realOnly = (option: Option): Option => option.conflicts(['workday', 'scenario', 'at'])

const maxSpendOption = (): Option =>
  new Option('--max-spend <class>', 'exit 1 if a mod is above this class').choices([
    'never',
    'asked',
    'perTurn',
    'unattended',
  ])

program
  .command('check [dirs...]')
  .description("Find the bugs of mods, or of a marketplace's: validate, check types, audit and run trials")
  .option('--strict', 'exit 1 on a warning too')
  .addOption(maxSpendOption())
  .option('--save <dir>', "write each finding's smallest scenario here, for simulate to replay", once)
  .option('--html <file>', "also write a trial's timeline and the findings as one page", once)
  .option('--json', 'print the report as JSON')
  .addOption(new Option('--sarif', 'print the report as SARIF, for code scanning').conflicts('json'))
  .action(async (dirs, flags) => (await import('./check.ts')).checkCommand(dirs, flags))

program
  .command('preview <dirs...>')
  .description('Print the screen with mods on it, or write a picture of it, and exit')
  .option('--run <line>', 'type this /command or prompt first; repeat it for more', repeated)
  .addOption(realOnly(new Option('--model-script <file>', 'the replies to prompts').argParser(once)))
  .addOption(realOnly(new Option('--allowed-tools, --allowedTools <rules...>', "the script's calls that may run")))
  .option('--workday', 'show a moment of a virtual working day')
  .option('--scenario <file>', "show a moment of this scenario's virtual run", once)
  .option('--at <time>', 'how long after the start of a virtual run, such as 90s or 2h30m', once)
  .option('--picture <file>', 'write an .svg or a .png instead of printing', once)
  .addOption(new Option('--theme <name>', "the picture's colours (default: dark)").choices(['dark', 'light']))
  .option('--columns <n>', "the window's width (default: the terminal's, or 80)")
  .option('--rows <n>', 'drop the oldest lines of the transcript to fit this height')
  .option('--settings <file-or-json>', "settings on top of the user's and the project's", once)
  .addOption(realOnly(denyOption()))
  .action(async (dirs, flags) => (await import('./preview.ts')).preview(dirs, flags))

const plugin = program.command('plugin').description('Check and test mods')

plugin
  .command('validate [path]')
  .description("Check a mod's or a marketplace's folder without running it, and list what it hooks and calls")
  .option('--json', 'print the report as JSON')
  .option('--strict', 'fail on warnings too')
  .action(async (path, flags) => (await import('./validate.ts')).validate(path ?? '.', flags))

addInspectFlags(plugin.command('test [paths...]'))
  .description('Run the *.test.ts, *.test.tsx and *.tickover.ts files of folders, or single files')
  .option('-t, --test-name-pattern <pattern>', 'run only tests whose title matches this regular expression', once)
  .option('-w, --watch', 'run again whatever a saved file affects')
  .option('--strict', 'fail a test during which a tick or hook threw')
  .option('--bail', 'stop at the first failure')
  .option('--shard <I/N>', 'run the Ith of N shares of the files')
  .option('--coverage', "measure the mod's source: a table, lcov and HTML")
  .option('--coverage-dir <dir>', 'measure coverage and write it here instead of in ./coverage')
  .addOption(new Option('--reporter <format>', 'print a report instead of the usual output').choices(['junit', 'json']))
  .option('--output-file <file>', 'write the report here, and print the usual output')
  .option('-u, --update-snapshots', 'store snapshots anew instead of comparing with them')
  .action(async (paths, flags) => (await import('./test.ts')).test(paths, flags))

program
  .command('new <name>')
  .description('Write a TypeScript mod with a timer, a command, tests and a workflow, in a new folder')
  .action(async name => (await import('./new.ts')).newMod(name))

program
  .command('examples')
  .description("Copy the manual's examples/, mods/ and templates/ into the working folder")
  .action(async () => (await import('./examples.ts')).copyExamples())

program
  .command('types')
  .argument('[dir]', "a mod's folder, or a folder of tests", '.')
  .description("Lay the declarations of claude-code where a mod's tsconfig.json looks")
  .action(async dir => (await import('./types.ts')).types(dir))

program
  .command('simulate <dirs...>')
  .description('Run mods through hours or days of virtual time, with no real effect, and report what they did')
  .option('--for <time>', 'how long, such as 90m, 24h or 30d (default: 24h)')
  .option('--from <date>', 'where the clock starts, such as 2026-03-28T22:00, or now (default: 2026-01-05T09:00)')
  .option('--tz <zone>', 'the time zone, such as Europe/Lisbon (default: UTC)')
  .option('--seed <number>', 'the seed of all randomness (default: 0)')
  .option('--workday', 'add a person and a model who work on a sample project for eight hours')
  .addOption(
    new Option('--transcript <file>', "play a Claude Code transcript, or with `recent` this project's last week")
      .argParser(once)
      .conflicts(['from', 'workday']),
  )
  .option('--scenario <file>', 'YAML or JSON: what happens when, scripted replies, and expectations', once)
  .option('--settings <file-or-json>', "settings that hold the mods' options", once)
  .option('--html <file>', 'also write the timeline and the report as one page')
  .option('--with-text', 'let the page of a transcript hold text of its prompts and tools')
  .option('--json', 'print the report as JSON')
  .action(async (dirs, flags) => (await import('./simulate.ts')).simulateCommand(dirs, flags))

program
  .command('audit [mods...]')
  .summary('Say what mods can spend, start, reach, write and read')
  .description(
    'Say what mods can spend, start, reach, write and read. Name folders, git addresses or NAME@MARKET; ' +
      'with none, it covers the mods that are enabled in your Claude Code',
  )
  .option('--since <old>', 'show what changed since a folder, a git revision or NAME@MARKET; exit 1 if it grew', once)
  .option('--run', 'also simulate each mod, in a confined process; price installed mods and find their clashes')
  .addOption(maxSpendOption())
  .option('--json', 'print the report as JSON')
  .addOption(new Option('--sarif', 'print the report as SARIF, for code scanning').conflicts('json'))
  .action(async (dirs, flags) => (await import('./audit.ts')).auditCommand(dirs, flags))

// So that a misspelt command is named. It comes last, or the commands above would inherit it.
program.allowExcessArguments()

failOnLostOutput()

program.parseAsync(withInspectPorts(process.argv)).catch(error => {
  if (!(error instanceof InputError)) throw error
  console.error(`tickover: ${printable(error.message)}`)
  process.exitCode = 1
})
