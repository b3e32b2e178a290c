// Usage: node bench/guard.js [CLAUDE]
// What mods/guard adds to a call, on Claude Code's executable or on tickover. Another mod answers, so nothing is sent.
import fs from 'node:fs'
import path from 'node:path'
import { copyMod, dirs, median, TICKOVER, time, work } from './support.js'

const RUNS = 5

const command = process.argv[2] ? [process.argv[2]] : TICKOVER
const others = [copyMod('asker'), copyMod('answerer')]
fs.cpSync(path.join(import.meta.dirname, '../mods/guard'), path.join(work, 'guard'), { recursive: true })

const msByCall = mods =>
  JSON.parse(/\{.*\}/.exec(time(command, { args: ['-p', '/time', ...dirs(mods)], prints: /fs\.exists/ }).output)[0])
const pairs = Array.from({ length: RUNS }, () => [msByCall(others), msByCall(['guard', ...others])])

for (const call of Object.keys(pairs[0][0])) {
  const [without, guarded] = [0, 1].map(side => median(pairs.map(pair => pair[side][call])).toFixed(2))
  console.log(`${call.padEnd(16)}${without} ms, with the guard ${guarded} ms`)
}
