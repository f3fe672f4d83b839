# Set the CI variable MNEME_URL to this repository's git URL.
mneme:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - pip install "git+$MNEME_URL"
  script:
    - mneme check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --policy-from "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
