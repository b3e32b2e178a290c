import { InputError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { describeFailure, FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import { debugLine } from './debug.ts'
import { messagesOf, readAll, readIfPiped } from './input.ts'
import { Outlet } from './outlet.ts'
import { exitCodeOf, isFinished, type Output, type OutputFormat, outputOf } from './output.ts'
import { PermissionHost } from './permission-host.ts'

export interface HeadlessOptions {
  readonly prompt: string | undefined
  readonly inputFormat: 'text' | 'stream-json'
  readonly outputFormat: OutputFormat
  readonly debug?: boolean
}

const stderr = new Outlet(process.stderr, gap => gap)
const warn = (text: string): void => stderr.offer(printable(text))

/** All but the results goes to stderr, or into the stream where there is one. */
function reportOn(session: Session, output: Output, debug: boolean): FailureLog {
  const { kernel, screen, world } = session
  const remark = (mod: string | undefined, text: string): void => {
    warn(text)
    output.show?.('log', mod, text)
  }
  if (debug) {
    const startedAt = world.clock.now()
    kernel.trace.listenRedacted(record => warn(debugLine(record, startedAt)))
  }
  kernel.trace.listenRedacted(({ mod, text }) => remark(mod, `${mod ?? 'tickover'}: ${text}`), ['notice'])
  screen.listen(event => {
    if (event.kind !== 'log' && event.kind !== 'status' && event.kind !== 'toast') return
    if (event.kind === 'log' && event.to === 'debug') return
    if (output.show) output.show(event.kind, event.plugin, event.text)
    else if (event.kind !== 'status') warn(`${event.plugin}: ${event.text}`)
  })
  if (world.model?.scriptName) warn(`tickover: replies are scripted by ${world.model.scriptName}; no model is asked`)
  return new FailureLog(kernel.trace, failure => remark(failure.mod, describeFailure(failure)))
}

async function runOnce(session: Session, given: string | undefined, notLoaded: readonly string[]): Promise<void> {
  // A command takes its arguments from the line alone, and should not wait on input that nobody writes.
  const isWhole = (given !== undefined && (await session.commands.resolve(given))) || process.stdin.isTTY
  const piped = isWhole ? '' : await (given ? readIfPiped : readAll)(process.stdin)
  const prompt = [given, piped].filter(Boolean).join('\n')
  if (!prompt.trim()) throw new InputError('-p needs a prompt or a /command, as an argument or on stdin')
  // The missing mod may be the one that guards this command.
  if (notLoaded.length > 0 && (await session.commands.resolve(prompt))) {
    throw new InputError(`the command was not run, since ${notLoaded.join(' and ')} did not load`)
  }
  await session.submit(prompt)
}

async function runStream(session: Session, output: Output, host: PermissionHost): Promise<void> {
  const submitted = new Set<Promise<unknown>>()
  try {
    for await (const line of messagesOf(process.stdin)) {
      await output.room?.()
      if (line.type === 'user') {
        const done: Promise<unknown> = session.submit(line.text).finally(() => submitted.delete(done))
        submitted.add(done)
      } else if (line.type === 'response') {
        host.answer(line.response)
      } else if (line.subtype === 'interrupt') {
        session.agent.interrupt()
        output.respond?.({ subtype: 'success', request_id: line.id })
      } else {
        output.respond?.({
          subtype: 'error',
          request_id: line.id,
          error: 'tickover takes only the request "interrupt"',
        })
      }
    }
  } finally {
    host.close()
    // The lines before a bad one are still answered.
    await Promise.all(submitted)
  }
}

/** Runs a session with no screen, from its start to its end or to `stopped`, and gives the exit status. */
export async function runHeadless(
  session: Session,
  options: HeadlessOptions,
  stopped: Promise<number>,
): Promise<number> {
  const output = outputOf(options.outputFormat, session)
  const failures = reportOn(session, output, options.debug ?? false)
  let exitCode = 0
  let hasMissedCommand = false
  const notLoaded: string[] = []
  session.kernel.trace.listen(({ mod, where }) => where === 'load' && notLoaded.push(mod), ['failure'])
  const isAsked = options.inputFormat === 'stream-json'
  const control = new Outlet(process.stdout, gap => gap)
  const host = new PermissionHost(line => control.write(JSON.stringify(line)))
  if (!isAsked) host.close()
  session.agent.listen(event => {
    host.hear(event)
    output.hear(event)
    if (isFinished(event)) exitCode = exitCodeOf(event)
    if (event.kind === 'command' && event.outcome.isMissing) hasMissedCommand = true
  })

  async function work(): Promise<number> {
    await session.start()
    await output.open?.()
    await (options.inputFormat === 'stream-json'
      ? runStream(session, output, host)
      : runOnce(session, options.prompt, notLoaded))
    await session.agent.finish()
    await session.holds.released()
    return exitCode || Number(hasMissedCommand)
  }

  try {
    return await Promise.race([stopped, work()])
  } finally {
    await session.end()
    output.close?.()
    for (const line of failures.repeats()) warn(line)
  }
}
