name: mneme
description: Fail a change that introduces a violation of the project's architecture decisions.
inputs:
  base:
    description: The commit to compare with. By default it follows from the event. The checkout needs fetch-depth 0.
    default: ""
  policy-from:
    description: Judge by the decisions at this commit, so that a change cannot excuse itself. `auto` means the base.
    default: ""
  mode:
    description: strict or warn. By default, the project's configuration decides.
    default: ""
  fail-on:
    description: Also fail on these, separated by commas, from unevaluated and weakening.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install mneme
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Without -I, Python would import a venv.py or a pip.py from the checkout.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/mneme"
        "$RUNNER_TEMP/mneme/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        POLICY_FROM: ${{ inputs.policy-from }}
        MODE: ${{ inputs.mode }}
        FAIL_ON: ${{ inputs.fail-on }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
      run: |
        exists() { git cat-file -e "$1^{commit}" 2>/dev/null; }
        mneme() { "$RUNNER_TEMP/mneme/bin/python" -I -m mneme "$@"; }

        if [[ ! $BASE =~ ^0*$ ]]; then
          : # The workflow has named it.
        elif [[ $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]] && exists HEAD^2; then
          # The test merge's first parent. The event's base.sha can be older, and would bring in others' commits.
          BASE=$(git rev-parse HEAD^1)
        elif [[ $GITHUB_BASE_REF ]]; then
          BASE="origin/$GITHUB_BASE_REF"
        elif [[ $QUEUE_BASE ]]; then
          BASE=$QUEUE_BASE
        elif [[ $GITHUB_REF != "refs/heads/$DEFAULT_BRANCH" || $BEFORE_PUSH =~ ^0*$ ]]; then
          # A branch is judged whole, so a rebase or a merge of the default branch brings in nothing.
          BASE="origin/$DEFAULT_BRANCH"
        elif exists "$BEFORE_PUSH" || git fetch --quiet origin "$BEFORE_PUSH"; then
          BASE=$BEFORE_PUSH
        else
          echo "::error::A force push replaced $BEFORE_PUSH, which cannot be fetched. Give the action a base."
          exit 3
        fi
        if [[ $POLICY_FROM == auto ]]; then POLICY_FROM=$BASE; fi

        options=("--base=$BASE" ${POLICY_FROM:+"--policy-from=$POLICY_FROM"})
        if [[ $GITHUB_STEP_SUMMARY ]]; then
          # The check below gives the verdict, and says why if there is none.
          mneme report "${options[@]}" >> "$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        fi
        # mneme reads a pull request's text from the event's file, so that no shell ever sees it.
        options+=(--pull-request=github ${MODE:+"--mode=$MODE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"})
        mneme check --format github "${options[@]}"
