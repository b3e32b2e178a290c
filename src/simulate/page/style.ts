import { AXIS_HEIGHT, ROW_HEIGHT } from './data.ts'

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1b2028; --faint: #586272; --rule: #e4e7ec;
  --tick: #2563c9; --call: #626c7c; --spend: #d01c1c; --failure: #a35f00; --start: #1a7f50;
  --reload: #7443d6; --clear: #08758a; --sleep: #586272; --person: #586272; --other: #586272;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --card: #1a1e24; --text: #e6e9ee; --faint: #98a2b1; --rule: #2b313a;
    --tick: #6ea3ff; --call: #8f99a8; --spend: #ff5c5c; --failure: #f0b03c; --start: #3fae7c; --reload: #b094f5; --clear: #45c4d6;
    --sleep: #98a2b1; --person: #98a2b1; --other: #98a2b1;
  }
}
* { box-sizing: border-box; }
body { max-width: 1400px; margin: 0 auto; padding: 20px 24px; background: var(--page); color: var(--text);
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 14px; font-size: 20px; }
h2 { margin: 20px 0 8px; font-size: 15px; }
h3 { margin: 0 0 4px; font-size: 14px; }
small { margin-left: 10px; color: var(--faint); font-size: 13px; font-weight: normal; }
p { margin: 2px 0; }
button { padding: 2px 10px; border: 1px solid var(--rule); border-radius: 5px; background: none; color: inherit;
  font: inherit; cursor: pointer; }
table { border-spacing: 0; }
td, th { padding: 1px 16px 1px 0; text-align: left; vertical-align: baseline; }
th { color: var(--faint); font-weight: normal; }
.mods th { width: 7em; }
.card { margin-bottom: 8px; padding: 10px 14px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.tools { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px; color: var(--faint); font-size: 13px; }
#range { margin-left: auto; }
.key::before { content: ''; display: inline-block; width: 8px; height: 8px; margin-right: 5px; border-radius: 50%; background: currentColor; }
.key.start::before { border-radius: 0; }
.key.reload::before, .key.clear::before { width: 2px; height: 11px; border-radius: 0; }
.lanes { display: grid; grid-template-columns: minmax(0, max-content) minmax(55%, 1fr); margin-top: 6px; }
.labels { padding-top: ${AXIS_HEIGHT}px; }
.labels div { height: ${ROW_HEIGHT}px; padding-right: 14px; overflow: hidden; border-top: 1px solid var(--rule);
  line-height: ${ROW_HEIGHT - 1}px; text-overflow: ellipsis; white-space: nowrap; }
canvas { width: 100%; height: 100%; contain: size; cursor: crosshair; touch-action: pan-y; }
#details { min-height: 70px; padding-top: 10px; border-top: 1px solid var(--rule); }
#details table { width: 100%; margin-bottom: 4px; }
#details tr { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) minmax(0, 10fr); align-items: baseline; }
#hint { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 0; padding: 6px 0; border-top: 1px solid var(--rule);
  color: var(--faint); font-size: 12px; }
kbd { padding: 0 4px; border: 1px solid var(--rule); border-radius: 3px; color: var(--text); font: inherit; }
.finding { border-left: 3px solid var(--spend); }
.finding button { float: right; font-size: 13px; }
.mods { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 0 8px; }
.code, .place { font: 12.5px/1.5 ui-monospace, monospace; }
.code { white-space: pre-wrap; }
.found { font-weight: 600; }
.place, .faint { color: var(--faint); }
${['tick', 'spend', 'failure', 'start', 'reload', 'clear'].map(name => `.${name} { color: var(--${name}); }`).join('\n')}
@media (max-width: 700px) {
  body { padding: 12px 8px; }
  h1 small, #details small { display: block; margin: 0; }
  .card { padding: 10px; }
  #range { margin: 0; }
  .lanes { grid-template-columns: fit-content(35%) minmax(0, 1fr); }
  .labels div { padding-right: 6px; font-size: 11px; line-height: 14px; }
  .labels b { display: block; overflow: hidden; text-overflow: ellipsis; }
  .labels .place { display: none; }
  #details tr { display: block; margin-top: 6px; }
  #details td { display: block; padding: 0; }
}
`
