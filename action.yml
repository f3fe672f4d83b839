name: mneme
description: Fail a change that introduces a violation of the project's architecture decisions.
inputs:
  base:
    description: The commit to compare with. The checkout needs fetch-depth 0.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  policy-from:
    description: Judge by the decisions at this commit, so that a change cannot excuse itself.
    default: ""
  mode:
    description: strict or warn. By default, the project's configuration decides.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install mneme
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/mneme"
        "$RUNNER_TEMP/mneme/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        POLICY_FROM: ${{ inputs.policy-from }}
        MODE: ${{ inputs.mode }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        # The first push of a branch has no earlier commit, which GitHub writes as zeros.
        if [[ $BASE =~ ^0*$ ]]; then BASE="origin/$DEFAULT_BRANCH"; fi
        "$RUNNER_TEMP/mneme/bin/mneme" check --format github "--base=$BASE" \
          ${POLICY_FROM:+"--policy-from=$POLICY_FROM"} ${MODE:+"--mode=$MODE"}
