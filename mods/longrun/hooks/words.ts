// Everything that the panel says, in each of its languages.
import type { Checklist, Run, Snapshot } from '../types/index.d.ts'

const en = {
  title: 'Long run',
  description: 'Show how the long run is going',
  argumentHint: '[refresh | all]',
  status: { running: 'running', idle: 'idle', finished: 'finished', stopped: 'stopped' },
  source: { plan: 'Plan', goal: 'Done criteria', steps: 'Next steps' },
  problem: {
    unreadable: 'cannot be read as UTF-8 text',
    halfWritten: 'is half written, so its new text does not count yet',
    huge: 'is over 4 MB; only its start counts',
  },
  unknown: 'unknown',
  objective: 'Objective',
  noObjective: 'goal.md has no objective yet',
  noChecklist: 'Progress unknown: no boxes or steps to count',
  next: 'Next',
  progress: 'Progress',
  channel: 'Channel',
  refresh: 'Refresh',
  clean: 'clean',
  thisSession: 'this session',
  noSessions: 'No live session has a long run.',
  howToStart: 'To start one, create longrun/<YYYY-MM-DD>-<name>/goal.md.',
  died: 'The loop seems to have died: loop.log has no ending',
  noRun: (folder: string) => `No long run in ${folder}`,
  steps: (count: number) => `${count} ${count === 1 ? 'step' : 'steps'}`,
  more: (count: number) => `and ${count} more`,
  dirty: (count: number) => `${count} changed`,
  quietFor: (duration: string) => `No activity for ${duration}`,
  readAt: (time: string) => `read at ${time}`,
  usage: (command: string) => `Usage: /${command} [refresh | all]`,
  renamed: (command: string) => `/longrun is taken, so the panel is at /${command}`,
}

export type Words = typeof en

const pt: Words = {
  title: 'Execução longa',
  description: 'Mostra como vai a execução longa',
  argumentHint: '[atualizar | todas]',
  status: { running: 'rodando', idle: 'ociosa', finished: 'concluída', stopped: 'parada' },
  source: { plan: 'Plano', goal: 'Critérios de pronto', steps: 'Próximos passos' },
  problem: {
    unreadable: 'não pôde ser lido como texto UTF-8',
    halfWritten: 'está pela metade; o texto novo ainda não conta',
    huge: 'passa de 4 MB; só o começo conta',
  },
  unknown: 'desconhecido',
  objective: 'Objetivo',
  noObjective: 'goal.md ainda não tem objetivo',
  noChecklist: 'Progresso desconhecido: não há caixas nem passos',
  next: 'A seguir',
  progress: 'Progresso',
  channel: 'Canal',
  refresh: 'Atualizar',
  clean: 'limpo',
  thisSession: 'esta sessão',
  noSessions: 'Nenhuma sessão ativa tem execução longa.',
  howToStart: 'Para começar, crie longrun/<AAAA-MM-DD>-<nome>/goal.md.',
  died: 'O laço parece ter morrido: loop.log não tem desfecho',
  noRun: folder => `Nenhuma execução longa em ${folder}`,
  steps: count => `${count} ${count === 1 ? 'passo' : 'passos'}`,
  more: count => `e mais ${count}`,
  dirty: count => `${count} ${count === 1 ? 'alterado' : 'alterados'}`,
  quietFor: duration => `Sem atividade há ${duration}`,
  readAt: time => `lido às ${time}`,
  usage: command => `Uso: /${command} [atualizar | todas]`,
  renamed: command => `/longrun já existe; o painel fica em /${command}`,
}

export const wordsFor = (language: unknown): Words => (language === 'pt' ? pt : en)

export function duration(ms: number): string {
  const minutes = Math.max(0, Math.floor(ms / 60_000))
  const hours = Math.floor(minutes / 60)
  if (hours === 0) return `${minutes}m`
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`
}

export const elapsed = (run: Run, now: number, words: Words): string =>
  run.startedAt === null ? words.unknown : duration((run.endedAt ?? now) - run.startedAt)

export function tally(checklist: Checklist | null, words: Words): string {
  if (!checklist) return words.unknown
  const { source, done, total } = checklist
  if (source === 'steps') return words.steps(total)
  const percent = Math.min(Math.round((done / total) * 100), done < total ? 99 : 100)
  return `${done}/${total} (${percent}%)`
}

export const headline = (run: Run, now: number, words: Words): string =>
  [run.name, words.status[run.status], elapsed(run, now, words), tally(run.checklist, words)].join(' · ')

/** Why the run needs a look, and which files could not be trusted. */
export function warnings(run: Run, now: number, words: Words): string[] {
  return [
    run.status === 'idle' && words.quietFor(duration(now - run.activeAt)),
    run.hasDied && words.died,
    run.status === 'stopped' && run.failure,
    run.status === 'stopped' && run.loopLine.includes('PARADO') && run.loopLine.slice(run.loopLine.indexOf('PARADO')),
    ...run.problems.map(({ file, kind }) => `${file} ${words.problem[kind]}`),
  ].filter((line): line is string => Boolean(line))
}

export const gitLine = ({ branch, dirty }: NonNullable<Run['git']>, words: Words): string =>
  `${branch} · ${dirty === 0 ? words.clean : words.dirty(dirty)}`

export function summary({ run, readAt, searched }: Snapshot, words: Words): string {
  if (!run) return `${words.noRun(searched)}\n${words.howToStart}`
  const next = run.status === 'finished' ? undefined : run.checklist?.items.find(item => !item.isDone)
  return [
    headline(run, readAt, words),
    run.objective && `${words.objective}: ${run.objective}`,
    next && `${words.next}: ${next.text}`,
    run.git && `Git: ${gitLine(run.git, words)}`,
    ...warnings(run, readAt, words),
  ]
    .filter(Boolean)
    .join('\n')
}
