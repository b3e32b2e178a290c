import { once } from 'node:events'
import http from 'node:http'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { request } from './network.ts'

async function serve(listener) {
  const server = http.createServer(listener).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

const post = url =>
  request({
    url,
    method: 'POST',
    headers: { Authorization: 'a' },
    body: 'sent',
    redirect: 'follow',
    signal: new AbortController().signal,
  })

test.each([
  [302, 'GET undefined '],
  [307, 'POST undefined sent'],
])('a %i to another origin drops the credential, and its answer is unpacked', async (status, heard) => {
  const location = await serve(async (asked, reply) => {
    const said = `${asked.method} ${asked.headers.authorization} ${await text(asked)}`
    reply.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(said))
  })
  const { body } = await post(await serve((_, reply) => reply.writeHead(status, { location }).end()))
  expect(await text(body)).toBe(heard)
})

test('redirects end after five', async () => {
  const url = await serve((_, reply) => reply.writeHead(307, { location: '/' }).end())
  await expect(post(url)).rejects.toThrow('more than 5 redirects')
})
