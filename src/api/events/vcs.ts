import * as is from '../checks.ts'
import { live, type Rows } from '../row.ts'
import { absolutePath, maybeFlag, maybeText, nothing, path } from './shared.ts'

const slug = is.matching('a short lowercase name', /^[a-z][a-z0-9_-]*$/)

export const VCS = {
  'vcs.detect': live.event(['unattended'], {
    params: ['...'],
    args: { path },
    pinned: ['path'],
    result: { vcs: slug, root: absolutePath },
    bareResult: nothing,
  }),
  'vcs.diff': live.event(['unattended'], {
    params: ['...'],
    args: {
      path,
      vcs: is.filled,
      base: is.oneOf('head', 'default'),
      paths: is.optional(is.strings),
      isStatOnly: maybeFlag,
    },
    amountsTo: ['process.run'],
    kept: ['path', 'vcs', 'base', 'paths', 'isStatOnly'],
    result: { base: is.filled, files: is.list },
    refusal: { key: 'unknown', reason: is.either(is.filled, nothing) },
  }),
  'vcs.isolate': live.event(['unattended', 'gate'], {
    params: ['...'],
    args: { name: is.filled, from: absolutePath, for: is.oneOf('agent', 'session'), base: is.oneOf('fresh', 'head') },
    amountsTo: ['process.run', 'fs.write'],
    kept: ['name', 'from', 'for', 'agentId', 'parentAgentId', 'base'],
    result: { path: absolutePath, vcs: slug, branch: maybeText, revision: maybeText },
    refusal: { key: 'deny', excludes: 'path', isEarly: true },
  }),
  'vcs.list': live.event(['unattended'], {
    params: ['...'],
    amountsTo: ['process.run'],
    args: { path },
    kept: ['path'],
    bareResult: is.listWith({ path: is.string, vcs: is.string }),
  }),
  'vcs.release': live.event(['unattended', 'gate'], {
    params: ['...'],
    args: { path: absolutePath, name: is.filled, vcs: is.filled, isDiscard: is.boolean, reason: is.string },
    amountsTo: ['process.run', 'fs.remove'],
    kept: ['path', 'name', 'vcs', 'agentId', 'isDiscard', 'reason'],
    result: { isReleased: is.oneOf(true), note: maybeText },
    refusal: { key: 'kept', excludes: 'isReleased', isEarly: true },
  }),
  'vcs.status': live.event(['unattended', 'gate'], {
    params: ['...'],
    args: { path: absolutePath, name: maybeText, vcs: maybeText, since: maybeText },
    amountsTo: ['process.run'],
    kept: ['path', 'name', 'vcs', 'since', 'agentId'],
    result: {
      changes: is.listWith({ path: is.string, state: is.string }),
      unpublished: is.wholeNumber(0),
      revision: maybeText,
    },
    refusal: { key: 'unknown', excludes: 'changes' },
  }),
} satisfies Rows<'vcs'>
