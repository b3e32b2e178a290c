name: check
on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      # A git address works here too.
      - run: npm install --global tickover@TICKOVER_VERSION
      - run: tickover check .
      - run: tickover plugin test .
