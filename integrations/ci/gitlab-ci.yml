# Set the CI variable MNEME_URL to this repository's git URL.
mneme:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - pip install "git+$MNEME_URL"
  script:
    - |
      # The diff's base is the fork point, which lacks any rule that the target branch has gained since.
      # Only merged results pipelines and merge trains are told the target's tip.
      target=$CI_MERGE_REQUEST_TARGET_BRANCH_SHA
      if [ -z "$target" ]; then
        remote=origin
        if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then remote="$CI_MERGE_REQUEST_PROJECT_URL.git"; fi
        git fetch --quiet "$remote" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        target=$(git rev-parse FETCH_HEAD)
      fi
      mneme check --base "$target" --policy-from "$target" --pull-request gitlab --format gitlab \
        > gl-code-quality-report.json || true
      mneme check --base "$target" --policy-from "$target" --pull-request gitlab
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
