// Whether state.md says that the run is over. The word `concluído` alone cannot tell: `não concluído` has it too.
import { bulletText, checkbox, isPlaceholder, plain, proseLines, sections, withoutGaps } from './markdown.ts'
import { parseTime } from './time.ts'

const anyOf = (...words: string[]): RegExp => new RegExp(`(?<![\\p{L}\\d])(${words.join('|')})(?!\\p{L})`, 'iu')

// U+FFFD stands where a file that was saved as Latin-1 has an accent.
const FINISHED = anyOf('conclu[ií\uFFFD]do')
/** Earlier in the clause, these deny the word, put it off, or say it of one part only. */
const QUALIFIED = anyOf(
  'n[aã\uFFFD]o(?! (há|resta|falta|sobr))|nem|nunca|nada|not',
  'quando|(?<!-)se|até|falta|ser[aá]?|estiver|marcar|marque|escreva|escrever',
  'quase|parcialmente|\\d{1,2} ?%|(passo|item|ciclo|checkpoint|fase|etapa) \\d+',
)
const TAKEN_BACK = /conclu.do[\s*_]*(\?|[:=][\s*_]*(ainda )?n[aã]o|parcialmente|em parte)/i
/** Before the word, these alone leave no doubt that it is said of the whole run. */
const OF_THE_WHOLE = /^(\P{L}|status|estado|tudo|trabalho|projeto|objetivo|goal|está|foi|o)*$/iu
const STATUS = /^\P{L}*(status|estado)[\s*_`]*[:=|—–-]/iu
const FAILED = /^\P{L}*\p{L}+\P{L}+(failed|stopped|aborted|falhou|parad[oa]|abortad[oa])(?!\p{L})/iu
const REMAINING_SECTION = /^\P{L}*(falta|pendente|a fazer)/iu
const NOTHING = /^\P{L}*(nada|nenhum|n\/a|não (há|resta|falta)|sem pend|vazio|none|nothing)/iu

function saysFinished(line: string, hasWorkLeft: boolean): boolean {
  if (/^\W*(status\W+)?finished\W*$/i.test(line)) return true
  if (checkbox(line)?.isDone === false || TAKEN_BACK.test(line)) return false
  const clauses = withoutGaps(line.replace(/~~.*?~~/g, '')).split(/[.,;!(—]/)
  return clauses.some(clause => {
    const at = clause.search(FINISHED)
    if (at < 0 || QUALIFIED.test(clause.slice(0, at))) return false
    return !hasWorkLeft || (OF_THE_WHOLE.test(clause.slice(0, at)) && !clause.startsWith('##'))
  })
}

function isWork(line: string): boolean {
  const text = plain(bulletText(line) ?? line)
  return !isPlaceholder(text) && !NOTHING.test(text) && !checkbox(line)?.isDone && !saysFinished(line, false)
}

export function parseState(text: string): { isFinished: boolean; failure: string; updatedAt: number | null } {
  // A denial may have been wrapped away from its word.
  const lines = proseLines(text.replace(/(n[aã]o(?: está| foi)?) *\r?\n *(?=conclu)/gi, '$1 '))
  const hasWorkLeft = sections(lines).some(one => REMAINING_SECTION.test(one.title) && one.lines.some(isWork))
  const status = lines.findLast(line => STATUS.test(line)) ?? ''
  const failure = FAILED.test(status) ? plain(bulletText(status) ?? status) : ''
  return {
    failure,
    isFinished: !failure && lines.some(line => saysFinished(line, hasWorkLeft)),
    updatedAt: parseTime(lines.find(Boolean) ?? ''),
  }
}
