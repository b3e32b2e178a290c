import { expect, test } from 'vitest'
import { neighbourOf, virtualWorld } from './index.ts'

const scheduler = { whenStill: setImmediate }

function start(world, ...argv) {
  const heard = []
  const hear = (...what) => heard.push([world.clock.now(), ...what])
  const listener = { output: hear, exit: hear, error: error => hear(error.code) }
  return { heard, ...world.processes.start({ argv, cwd: '.', env: {}, input: '' }, listener) }
}

const fetchIn = (world, url, signal = new AbortController().signal) =>
  world.network.request({ url, method: 'GET', headers: {}, body: undefined, redirect: 'follow', signal })

test('a process follows its script, and one without a script exits 0', async () => {
  const replies = { gh: { stdout: 'ok', exitCode: 2, ms: 50 }, jq: { isMissing: true } }
  const world = virtualWorld({ processes: ({ argv }) => replies[argv[0]] })
  const runs = [start(world, 'gh'), start(world, 'jq'), start(world, '/usr/bin/git', 'status')]
  await world.clock.advance(50, scheduler)
  expect(runs.map(run => run.heard)).toEqual([
    [
      [50, 'stdout', 'ok'],
      [50, 2, null],
    ],
    [[0, 'ENOENT']],
    [[0, 0, null]],
  ])
})

test('a killed process ends once, with a signal', async () => {
  const world = virtualWorld({ processes: () => ({ stdout: 'late', ms: 50 }) })
  const run = start(world, 'slow')
  run.kill()
  run.kill()
  await world.clock.advance(100, scheduler)
  expect(run.heard).toEqual([[0, null, 'SIGKILL']])
})

test('a request is scripted, made up, failed or aborted', async () => {
  const replies = { 'https://slow.test/': { status: 503, ms: 10 }, 'https://down.test/': { error: 'no route' } }
  const world = virtualWorld({ network: ({ url }) => replies[url] })
  const controller = new AbortController()
  const aborted = fetchIn(world, 'https://slow.test/', controller.signal)
  const slow = fetchIn(world, 'https://slow.test/')
  controller.abort(new Error('enough'))
  await world.clock.advance(10, scheduler)
  expect((await slow).status).toBe(503)
  await expect(Promise.resolve(aborted)).rejects.toThrow('enough')
  await expect(Promise.resolve(fetchIn(world, 'https://down.test/'))).rejects.toThrow('no route')
  expect(Buffer.concat((await fetchIn(world, 'https://other.test/a')).body).toString()).toBe('{}')
})

test('ids repeat with their seed', () => {
  const ids = seed => Array.from({ length: 2 }, virtualWorld({ seed }).randomUUID)
  expect(ids(1)).toEqual(ids(1))
  expect(new Set([...ids(1), ...ids(2)]).size).toBe(4)
  expect(ids(1)[0]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/)
})

test('a neighbour shares the store but not the environment', () => {
  const world = virtualWorld({ env: { A: '1' } })
  const neighbour = neighbourOf(world)
  neighbour.store.fill('mod', { count: 3 })
  neighbour.env.A = '2'
  expect([world.store.read('mod').entries.get('count'), world.env.A]).toEqual([{ json: '3', version: 1 }, '1'])
})
