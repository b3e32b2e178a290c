import { createHash } from 'node:crypto'
import type { Position } from '../../base/errors.ts'
import { printable } from '../../base/text.ts'
import { Secrets } from '../../kernel/secrets.ts'
import { readText } from '../../plugin/files.ts'
import { replayRemarks } from '../replay/summary.ts'
import type { Finding, ModReport, Report } from '../report.ts'
import { factsOf, placeOf, reachOf, shortPlaceOf, titleOf } from '../summary.ts'
import type { Lane, Timeline } from '../timeline.ts'
import script from './browser/main.ts?guest'
import { type PageData, sourceKey } from './data.ts'
import { html, Markup } from './markup.ts'
import { STYLE } from './style.ts'

/** A minified mod is one long line. */
const MAX_LINE = 200

const HINT = html`<span>Click a dot, drag to pan, scroll to zoom.</span> <span><kbd>←</kbd> <kbd>→</kbd> step</span>
<span><kbd>↑</kbd> <kbd>↓</kbd> lane</span> <span><kbd>Shift</kbd> <kbd>←</kbd> <kbd>→</kbd> pan</span>
<span><kbd>Home</kbd> <kbd>End</kbd> first, last</span> <span><kbd>+</kbd> <kbd>−</kbd> <kbd>0</kbd> zoom</span>
<span><kbd>n</kbd> <kbd>p</kbd> next, previous spending, failure or finding</span>`

function sourcesOf(positions: readonly (Position | undefined)[]): PageData['sources'] {
  const known = positions.filter(position => position !== undefined)
  const files = new Map(
    [...new Set(known.map(({ file }) => file))].map(file => [file, readText(file).split(/\r\n?|\n/)]),
  )
  const sourceOf = ({ file, line = 1 }: Position) => ({
    place: printable(shortPlaceOf({ file, line })),
    text: printable(new Secrets().hide(files.get(file)?.[line - 1]?.trim() ?? '').slice(0, MAX_LINE)),
  })
  return Object.fromEntries(known.map(position => [sourceKey(position), sourceOf(position)]))
}

const positionsIn = (lane: Lane) => [lane.position, ...lane.tracks.map(track => track.position)]

function findingCard(finding: Finding, index: number, { sources }: PageData): Markup {
  return html`<div class="card finding"><button data-finding="${index}">Show</button>
<h3>${finding.rule}<small>${finding.mod}</small></h3><p>${finding.message}</p>
<p class="place">${placeOf(finding)}</p><p class="code">${sources[sourceKey(finding)]?.text ?? ''}</p>
<p class="faint">Fix: ${finding.fix}</p></div>`
}

function modCard([name, mod]: [string, ModReport]): Markup {
  const facts = factsOf(mod).map(([label, text]) => html`<tr><th>${label}</th><td>${text}</td></tr>`)
  const drawn = mod.drawn.map(({ place, text }) => html`<tr><th>${place}</th><td class="code">${text}</td></tr>`)
  return html`<div class="card"><h3>${name}</h3><table>${facts}${drawn}</table></div>`
}

function laneLabel({ mod, session, label, position }: Lane): Markup {
  const place = position ? shortPlaceOf(position) : ''
  return html`<div><b>${mod}</b> ${session > 1 ? `(session ${session}) ` : ''}${label} <span class="place">${place}</span></div>`
}

const section = (title: string, parts: readonly Markup[]): Markup =>
  parts.length > 0 ? html`<h2>${title}</h2>${parts}` : html``

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

/** One page that needs nothing else. Its policy lets only its own script run, and lets it load nothing. */
export function pageOf(report: Report, timeline: Timeline): string {
  const sources = sourcesOf([...timeline.lanes.flatMap(positionsIn), ...report.findings])
  const data: PageData = {
    from: Date.parse(report.from),
    tz: report.tz,
    durationMs: report.durationMs,
    timeline,
    findings: report.findings.map(({ rule, mod, file, line, at }) => ({ rule, mod, file, line, at })),
    sources,
  }
  const code = `${script}()`
  const names = Object.keys(report.mods).join(', ')
  const findings = report.findings.map((finding, index) => findingCard(finding, index, data))
  const remark = (item: { file?: string; line?: number; message: string }) =>
    html`<p><span class="place">${placeOf(item)}</span> ${item.message}</p>`

  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(code)}; style-src ${hashOf(STYLE)}">
<title>${names}: tickover simulate</title><style>${new Markup(STYLE)}</style></head>
<body><h1>${names}<small>${titleOf(report)}</small></h1>
<div class="card"><div class="tools">
<span class="key tick">tick</span><span class="key spend">spending</span><span class="key failure">failure</span>
<span class="key start">session.start</span><span class="key reload">reload</span><span class="key clear">/clear</span>
<span id="range"></span><span><button data-key="p">Previous</button> <button data-key="n">Next</button>
<button data-key="+" aria-label="Zoom in">+</button>
<button data-key="-" aria-label="Zoom out">−</button> <button data-key="0">All</button></span></div>
<div class="lanes"><div class="labels">${timeline.lanes.map(laneLabel)}</div>
<canvas id="canvas" tabindex="0" aria-label="Timeline" aria-describedby="hint"></canvas></div>
<p id="hint">${HINT}</p>
<div id="details" aria-live="polite"></div></div>
<h2>Findings</h2>${findings}<p>${findings.length > 0 ? '' : 'None. '}${reachOf(report)}</p>
${section('Expectations not met', report.unmet.map(remark))}
${section('Replay', replayRemarks(report).map(remark))}
<h2>Mods</h2><div class="mods">${Object.entries(report.mods).map(modCard)}</div>
${section('Notes', report.notes.map(remark))}
<script id="data" type="application/json">${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>
<script>${new Markup(code)}</script></body></html>
`.text
}
