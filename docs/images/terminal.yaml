# The moment in terminal.png. `npm run picture` takes it again.
from: 2026-12-21T13:00
for: 3m
replies:
  process:
    - { match: git status, stdout: "## search-index\n M src/search.ts\n" }
events:
  - { at: 10s, command: /longrun }
  - at: 1m
    prompt: Where does the run stand?
    reply:
      tools: [{ name: Read, input: { file_path: longrun/2026-12-21-search-index/state.md } }]
      text: Indexing and **accent folding** are done. Next is typo tolerance, then the replay that gates the switch.
      takes: 4s
