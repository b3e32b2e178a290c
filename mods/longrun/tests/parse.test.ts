// @ts-nocheck: stubs send only the fields that the mod reads
import { describe, expect, test } from 'claude-code/testing'
import { parseChannel, parseGitStatus, parseGoal, parsePlan, parseProgress } from '../hooks/parse.ts'
import { parseState } from '../hooks/state.ts'
import { parseTime } from '../hooks/time.ts'

const lines = (...all) => all.join('\n')

describe('goal.md', () => {
  test('an unfilled template has no objective, start or boxes', () => {
    const template = lines(
      '# Goal — <slug>',
      '- **Início:** AAAA-MM-DD HH:MM · **Agente:** <quem>',
      '## Resultado',
      '<uma frase>',
      '## Critérios de pronto',
      'Formato: `<comando> → <saída>`. Cubra tudo.',
      '**Função** — o que faz',
      '- [ ] <comando> → <saída>',
      '- [ ] <ex.: `git diff` → vazio>',
      '<!--',
      '1. Dá para checar?',
      '- [ ] exemplo',
      '-->',
      '## Restrições',
      '- nada de rede',
    )
    expect(parseGoal(template)).toEqual({ objective: '', startedAt: null, checklist: null })
  })

  for (const [goal, objective] of [
    ['# Goal\nIntro.\n## Resultado (uma frase)\n\n**Busca** com `FTS5`.\n## Especificação\n- outra', 'Busca com FTS5.'],
    ['\uFEFF## Objetivo\r\n- Uma frase que\r\n  continua aqui.\r\n', 'Uma frase que continua aqui.'],
    ['Intro.\n\nResultado\n---------\n> Citado.', 'Citado.'],
    ['# Goal — x\n**Início:** 2026-01-01\n- **Dono:** eu\n\nSem seção.', 'Sem seção.'],
    ['# Goal — só o título', 'só o título'],
    ['## Resultado\nred \u001b[31m text', 'red [31m text'],
  ]) {
    test(`the objective is "${objective}"`, () => expect(parseGoal(goal).objective).toBe(objective))
  }

  test('the start is local, at midnight if it has no hour', () => {
    expect(parseGoal('- **Início:** 2026-10-01 · **Agente:** x').startedAt).toBe(new Date(2026, 9, 1).getTime())
    expect(parseGoal('**Ini\u0301cio**: 2026-10-01 9:05').startedAt).toBe(new Date(2026, 9, 1, 9, 5).getTime())
    expect(parseTime('2026-10-01 20:48:17 -0300')).toBe(Date.UTC(2026, 9, 1, 23, 48, 17))
    expect(parseTime('2026-13-45')).toBeNull()
  })

  for (const start of ['01/10/2026 18:00', '2026/10/01 às 18h', '2026-10-01 (18:00)', '2026-10-01 · 6:00 PM']) {
    test(`the start may be typed ${start}`, () =>
      expect(parseGoal(`- __Início:__ ${start}`).startedAt).toBe(new Date(2026, 9, 1, 18).getTime()))
  }
})

describe('plan.md', () => {
  test('boxes count however they are typed, but not in code or comments', () => {
    const plan = lines(
      '* [X] a',
      '+ [ ] `b | c` → d',
      '\t- [x] e',
      '1. [ ] f',
      '- [] g',
      '-[x] h',
      '- [x](https://example.test)',
      '```md',
      '- [ ] sample',
      '```',
      '<!-- - [ ] dropped -->',
      '- [ ]',
    )
    expect(parsePlan(plan)).toMatchObject({ source: 'plan', done: 3, total: 6 })
    expect(parsePlan(plan).items.map(item => item.text)).toEqual(['b | c → d', 'f', 'g', 'a', 'e', 'h'])
  })

  for (const plan of [
    '[x] a\n[ ] b\n[x]: https://example.test',
    '- [x] `<Header>`\n- [ ] b\n- [ ] <…>',
    '1. - [x] a\n- - [ ] b',
    '- **[x]** a\n- **[ ] b**',
    '• [✅] a\n– [ ] 🚀',
    '- \\[x\\] a\n- \\[ \\] b',
    '- [x] a\n- [~] under way',
    '- [x] a\n> ```\n> - [ ] sample\n> ```\n- [ ] b',
    '- [x] a\n```\n```js\n- [ ] sample\n```\n- [ ] b',
    '- [x] a\n- ```sh\n  - [ ] sample\n  ```\n- [ ] b',
    '- [x] a\n  ```\n  left open\n- [ ] b',
  ]) {
    test(`one of two: ${JSON.stringify(plan)}`, () => expect(parsePlan(plan)).toMatchObject({ done: 1, total: 2 }))
  }

  test('numbered steps stand in for boxes, unless they are blank', () => {
    expect(parsePlan('1. Medir\r2) Mudar\r')).toMatchObject({ source: 'steps', total: 2 })
    expect(parsePlan('## Estratégia atual\n<…>\n## Próximos passos\n1.\n2. \n3. <…>')).toBeNull()
  })
})

describe('state.md', () => {
  for (const text of [
    '## Funciona\nconcluído',
    'Status: **CONCLUIDO**',
    'Não há falhas. Está conclui\u0301do.',
    'Status: finished',
    'O trabalho encontra-se concluído',
    'Não há pendências: concluído',
    '100% concluído',
    '## Funciona\nconcluído\n## Falta\n- docs, se der',
    '## Funciona\nTudo concluído ✅\n## Falta\n- docs, se der',
    '## Funciona\nÍndice concluído\n## Falta\n- Nada.',
  ]) {
    test(`finished: ${JSON.stringify(text)}`, () => expect(parseState(text).isFinished).toBe(true))
  }
  for (const text of [
    'não concluído',
    'Ainda NÃO foi **concluído**',
    'inconcluído',
    'Concluído: não',
    'Passo 2 concluído',
    'Fase 1: concluído',
    'ainda não\nconcluído',
    '80% concluído',
    'Nada concluído ainda',
    'concluído parcialmente',
    '~~concluído~~ reaberto',
    '<escreva concluído ao terminar>',
    'Escreva `concluído` aqui no fim',
    '## Funciona\n- Parser concluído\n## Falta\n- índice',
    '## Concluído\n- parser\n## Falta\n- índice',
    '3 testes concluídos',
    '- [ ] concluído',
    '```\ngrep concluído state.md\n```',
    '<!-- escreva concluído no fim -->',
  ]) {
    test(`not finished: ${JSON.stringify(text)}`, () => expect(parseState(text).isFinished).toBe(false))
  }
})

describe('the logs', () => {
  test('progress is the first two cells of the last three rows', () => {
    const table = lines(
      '| Hora | Checkpoint \\| nota | Commit |',
      '|:--|--|--:|',
      '| 2026-10-01 19:00 | dropped | a |',
      '| 2026-10-01 20:48:17 -0300 | `ls | wc` → 3 | 1,5 / 2.5 |',
      '| 2026-10-01 | | a \\| b',
      '| | | |',
      '| ciclo 3 | done |',
    )
    expect(parseProgress(table)).toEqual([
      { time: '20:48', kind: '', text: 'ls | wc → 3' },
      { time: '2026-10-01', kind: '', text: 'a | b' },
      { time: '', kind: '', text: 'ciclo 3 · done' },
    ])
  })

  test('progress falls back on bullets, and needs no outer pipes', () => {
    expect(parseProgress('| Hora | O quê |\n|---|---|\n* began')).toEqual([{ time: '', kind: '', text: 'began' }])
    expect(parseProgress('Hora | O quê\n--- | ---\n10:00 | began')).toEqual([
      { time: '10:00', kind: '', text: 'began' },
    ])
  })

  test('the channel takes any kind, and skips its sample', () => {
    const channel = lines(
      'Use `- <hora> · <tipo> · <texto>`',
      '- `AAAA-MM-DD HH:MM · fato · texto`',
      '',
      '- 2026-10-01 20:10 · onde · a · b',
    )
    expect(parseChannel(channel)).toEqual([{ time: '20:10', kind: 'onde', text: 'a · b' }])
  })
})

test('git status gives the branch and the dirty count', () => {
  expect(parseGitStatus('## v1.2...origin/v1.2 [ahead 1]\n M a\n')).toEqual({ branch: 'v1.2', dirty: 1 })
  expect(parseGitStatus('## No commits yet on main\n')).toEqual({ branch: 'main', dirty: 0 })
  expect(parseGitStatus('')).toBeNull()
})
