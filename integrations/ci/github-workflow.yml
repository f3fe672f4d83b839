name: decisions
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]  # With `edited`, a mended title is judged again.
  merge_group:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  mneme:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      # In your project, name this repository and a commit instead: OWNER/mneme@COMMIT
      - uses: ./
        with:
          policy-from: auto
