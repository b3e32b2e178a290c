# yaml-language-server: $schema=../../schemas/scenario.schema.json
for: 12h
from: 2026-01-05T20:00

replies:
  process:
    - { match: gh run list, from: 4h, until: 4h45m, exitCode: 1, stderr: no connection }
    - { match: gh run list, from: 8h, stdout: '[{"conclusion":"failure"}]' }
    - { match: gh run list, stdout: '[{"conclusion":"success"}]' }
  model:
    - text: The lockfile is out of date.

events:
  - { at: 30m, command: /follow }
  - { at: 2h, clear: true }
  - { at: 3h, reload: ci-watch }
  - { at: 5h30m, sleep: 90m }

expect:
  findings: [tick-throws, timer-lost-on-reload, unattended-spend]
