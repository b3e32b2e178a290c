import type { CommandRunInput, EngineInterface, Register } from 'claude-code'
import type { Watch } from '../types/index.d.ts'
import { ABSENT, look } from './look.ts'
import { allWatches, checkWatches, nameOf, restoreWatches, setWatches } from './watches.ts'

const PERIOD_MS = 2000
const MOST_WATCHES = 20
const USAGE = 'Usage: /wake <file or pid> [--auto], or /wake --cancel [file or pid]'
const FLAG = /(?<=^|\s)--\S+/g
/** The ways in which a person types a command. Any other origin is a program, which may not ask for `--auto`. */
const TYPED_BY_A_PERSON = ['composer', 'bridge', 'sdk']

async function locate($: EngineInterface, label: string): Promise<Pick<Watch, 'kind' | 'target'>> {
  if (/^\d+$/.test(label)) return { kind: 'process', target: label }
  if (/^([\\/]|[a-z]:)/i.test(label)) return { kind: 'file', target: label }
  const home = /^~[\\/]/.test(label) && ((await $.env.get('HOME')) ?? (await $.env.get('USERPROFILE')))
  const target = home ? home + label.slice(1) : `${await $.session.cwd()}/${label.replace(/^\.[\\/]/, '')}`
  return { kind: 'file', target }
}

async function cancel($: EngineInterface, label: string): Promise<string> {
  const target = label && (await locate($, label)).target
  const cancelled = allWatches().filter(watch => !target || watch.target === target)
  if (cancelled.length === 0) return `Not watching ${label || 'anything'}.`
  await setWatches(
    $,
    allWatches().filter(watch => !cancelled.includes(watch)),
  )
  return `Stopped watching ${cancelled.map(nameOf).join(', ')}.`
}

async function add($: EngineInterface, label: string, isAuto: boolean): Promise<string> {
  const place = await locate($, label)
  const watch = { ...place, label, isAuto, stamp: await look($, place) }
  if (watch.kind === 'process' && watch.stamp === ABSENT) return `No process ${label} is running.`
  const others = allWatches().filter(({ target }) => target !== watch.target)
  if (others.length >= MOST_WATCHES) return `${MOST_WATCHES} watches is the limit. Drop one with /wake --cancel.`
  await setWatches($, [...others, watch])
  const change = watch.kind === 'process' ? 'ends' : watch.stamp === ABSENT ? 'appears' : 'changes'
  return `Watching ${nameOf(watch)}. When it ${change}, a prompt is ${isAuto ? 'sent, once' : 'drafted for you'}.`
}

async function answer($: EngineInterface, { args = '', origin }: CommandRunInput): Promise<string> {
  const flags: string[] = args.match(FLAG) ?? []
  // Terminals quote or escape a dropped file's path, and the prompt completes one after `@`.
  const label = args
    .replace(FLAG, '')
    .trim()
    .replace(/^@/, '')
    .replace(/^(["'])(.*)\1$/, '$2')
    .replaceAll('\\ ', ' ')
  const unknown = flags.find(flag => flag !== '--auto' && flag !== '--cancel')
  if (unknown) return `Unknown flag ${unknown}. ${USAGE}`
  if (flags.includes('--cancel')) return cancel($, label)
  if (label === '') {
    return [...allWatches().map(watch => `Watching ${nameOf(watch)}${watch.isAuto ? ' (--auto)' : ''}`), USAGE].join(
      '\n',
    )
  }
  const isAuto = flags.includes('--auto') && TYPED_BY_A_PERSON.includes(origin?.kind ?? 'composer')
  return add($, label, isAuto).catch((error: Error) => `Cannot watch ${label}: ${error.message}`)
}

export const register: Register = on => {
  let timer: { cancel(): void } | undefined
  let isChecking = false

  on('session.start', async ($, e, next) => {
    timer?.cancel()
    timer = $.clock.every(PERIOD_MS, async () => {
      if (isChecking) return
      isChecking = true
      await checkWatches($).catch(() => undefined)
      isChecking = false
    })
    await $.command
      .register({
        name: 'wake',
        description: 'Tell me when a file changes or a process ends',
        argumentHint: '<file or pid> [--auto]',
        immediate: true,
      })
      .catch((error: Error) => $.ui.log(error.message))
    await restoreWatches($)
    return next(e)
  })

  // `--auto` was asked of the conversation that is ending. In the next one, the watch only drafts.
  on('session.end', async ($, e, next) => {
    if (allWatches().length > 0)
      await setWatches(
        $,
        allWatches().map(watch => ({ ...watch, isAuto: false })),
      )
    return next(e)
  })

  // By now `$.state` is empty, and a reload would find no watches in it.
  on('classic.SessionStart', { source: ['clear', 'resume', 'fork'] }, async ($, e, next) => {
    if (allWatches().length > 0) await setWatches($, allWatches())
    return next(e)
  })

  on('command.run', { command: 'wake' }, async ($, e) => ({ text: await answer($, e) }))
}
