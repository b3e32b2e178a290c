import * as is from '../checks.ts'
import { type Rows, testOnly } from '../row.ts'
import { absolutePath, maybeText, nothing, path } from './shared.ts'

const slug = is.matching('a short lowercase name', /^[a-z][a-z0-9_-]*$/)

export const VCS = {
  'vcs.detect': testOnly.event(['unattended'], {
    params: ['...'],
    args: { path },
    pinned: ['path'],
    result: { vcs: slug, root: absolutePath },
    bareResult: nothing,
  }),
  'vcs.diff': testOnly.event(['unattended'], {
    params: ['...'],
    kept: ['path', 'vcs', 'base', 'paths', 'isStatOnly'],
    result: { base: is.filled, files: is.list },
    refusal: { key: 'unknown', reason: is.either(is.filled, nothing) },
  }),
  'vcs.isolate': testOnly.event(['unattended', 'gate'], {
    params: ['...'],
    kept: ['name', 'from', 'for', 'agentId', 'parentAgentId', 'base'],
    result: { path: absolutePath, vcs: slug, branch: maybeText, revision: maybeText },
    refusal: { key: 'deny', excludes: 'path', isEarly: true },
  }),
  'vcs.list': testOnly.event(['unattended'], {
    params: ['...'],
    args: { path },
    kept: ['path'],
    bareResult: is.listWith({ path: is.string, vcs: is.string }),
  }),
  'vcs.release': testOnly.event(['unattended', 'gate'], {
    params: ['...'],
    kept: ['path', 'name', 'vcs', 'agentId', 'isDiscard', 'reason'],
    result: { isReleased: is.oneOf(true), note: maybeText },
    refusal: { key: 'kept', excludes: 'isReleased', isEarly: true },
  }),
  'vcs.status': testOnly.event(['unattended', 'gate'], {
    params: ['...'],
    kept: ['path', 'name', 'vcs', 'since', 'agentId'],
    result: {
      changes: is.listWith({ path: is.string, state: is.string }),
      unpublished: is.wholeNumber(0),
      revision: maybeText,
    },
    refusal: { key: 'unknown', excludes: 'changes' },
  }),
} satisfies Rows<'vcs'>
