import { InputError, messageOf } from '../base/errors.ts'
import { outputFlushed } from '../headless/outlet.ts'
import { openCache } from '../plugin/cache.ts'
import { discover, parseShard } from '../testing/discover.ts'
import { type RunOptions, runTests } from '../testing/run.ts'

export interface TestFlags extends Pick<RunOptions, 'strict' | 'bail' | 'reporter' | 'outputFile'> {
  readonly testNamePattern?: string
  readonly shard?: string
  readonly watch?: boolean
  readonly coverage?: boolean
  readonly coverageDir?: string
  readonly updateSnapshots?: boolean
}

function patternOf(text: string): RegExp {
  try {
    return new RegExp(text)
  } catch (error) {
    throw new InputError(`-t takes a regular expression; put \\ before a literal ( [ * + or ?. ${messageOf(error)}`)
  }
}

export async function test(paths: readonly string[], flags: TestFlags): Promise<void> {
  if (flags.outputFile !== undefined && flags.reporter === undefined) {
    throw new InputError('--output-file needs --reporter junit or --reporter json')
  }
  const targets = paths.length > 0 ? paths : ['.']
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard)
  const options: RunOptions = {
    ...flags,
    cache: openCache(process.env),
    pattern: flags.testNamePattern === undefined ? undefined : patternOf(flags.testNamePattern),
    coverageDir: flags.coverageDir ?? (flags.coverage ? 'coverage' : undefined),
    forbidsOnly: Boolean(process.env.CI),
    writes: flags.updateSnapshots ? 'all' : process.env.CI ? 'none' : 'new',
  }
  // The reader has gone, as after `| head`.
  process.stdout.on('error', () => process.exit(1))
  const find = () => discover(targets, shard)
  if (flags.watch) return (await import('../testing/watch.ts')).watchTests(targets, find, options)
  const { hasPassed } = await runTests(find(), options)
  await outputFlushed()
  // Left to itself, Node would wait for the optimiser's threads and then take each realm apart.
  process.exit(hasPassed ? 0 : 1)
}
