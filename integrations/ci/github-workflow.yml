name: decisions
on: pull_request
permissions:
  contents: read
jobs:
  mneme:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # In your project, name this repository and a commit instead: OWNER/mneme@COMMIT
      - uses: ./
        with:
          policy-from: ${{ github.event.pull_request.base.sha }}
