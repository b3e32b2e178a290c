name: check
on: [push, pull_request]

permissions:
  contents: read

env:
  # Where npm gets tickover: a git address, or the URL of a tarball.
  TICKOVER: "TICKOVER_SOURCE"

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm install --no-save "${TICKOVER:?set it at the top of this workflow}"
      - run: npx --no tickover check .
      - run: npx --no tickover plugin test .
