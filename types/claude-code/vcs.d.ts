// Working copies.
declare module 'claude-code' {
  type VcsDetectInput = { path: string }
  type VcsDetectResult = VcsWorkingCopy | null
  type VcsWorkingCopy = { vcs: string; root: string } & Record<
    'mainRoot' | 'branch' | 'defaultBranch' | 'revision' | 'remote',
    string | null
  >

  type VcsListInput = { path: string }
  type VcsListedCopy = { path: string; vcs: string; branch?: string }
  type VcsListResult = readonly VcsListedCopy[]

  type VcsStatusInput = AgentLoop & { path: string; vcs?: string; name?: string; since?: string }
  type VcsChange = { path: string; state: 'added' | 'conflict' | 'deleted' | 'modified' | 'untracked' }
  type VcsStatusResult = Exclusive<
    { changes: readonly VcsChange[]; unpublished: number; revision?: string } | { unknown: string }
  >

  type VcsDiffInput = {
    path: string
    vcs: string
    base: 'head' | 'default'
    paths?: readonly string[]
    isStatOnly?: boolean
  }
  type VcsDiffFile = {
    path: string
    added: number
    removed: number
    patch?: string
    renamedFrom: string | null
    isBinary: boolean
    isUntracked: boolean
  }
  type VcsDiffResult = Exclusive<{ base: string; files: readonly VcsDiffFile[] } | { unknown: string | null }>

  type VcsIsolateInput = AgentLoop & {
    name: string
    from: string
    for: 'agent' | 'session'
    base: 'fresh' | 'head'
    parentAgentId?: string
  }
  type VcsIsolateResult = Exclusive<(VcsListedCopy & { revision?: string }) | { deny: string }>

  type VcsReleaseInput = AgentLoop & { path: string; vcs: string; name: string; reason: string; isDiscard: boolean }
  type VcsReleaseResult = Exclusive<{ isReleased: true; note?: string } | { kept: string }>
}
