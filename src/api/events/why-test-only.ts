/** The reasons that several test-only rows share. */
export const WHY = {
  noClients: 'It needs a remote client or another surface',
  noPeers: 'Sessions here do not talk to each other, and have no teams',
  noClassifier: "It belongs to auto mode's classifier, which needs an account",
  noIsolation: 'No session or subagent moves into a worktree, and `$.vcs.isolate` raises neither',
}
