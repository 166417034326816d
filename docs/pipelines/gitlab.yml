# Copy into .gitlab-ci.yml, and add a pipeline schedule.
# ci/setup.sh is yours: it installs your projects' dependencies and puts polymut on PATH.
.polymut:
  before_script:
    - ci/setup.sh

.report:
  artifacts:
    when: always
    paths:
      - reports/mutation
    reports:
      codequality: reports/mutation/gitlab.json

mutation:change:
  extends: [.polymut, .report]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  # GitLab caches only what is inside the checkout.
  cache:
    key: polymut-change
    paths: [.polymut]
    when: always
  script:
    - polymut run --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --cache-dir .polymut --reporters text,html,gitlab

mutation:shard:
  extends: .polymut
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 4
  cache:
    key: polymut-shard-$CI_NODE_INDEX
    paths: [.polymut]
    when: always
  script:
    - polymut run --shard auto --cache-dir .polymut --reporters json --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

mutation:merge:
  extends: [.polymut, .report]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  needs: ["mutation:shard"]
  script:
    - polymut merge shards/*/mutation.json --reporters text,json,html,gitlab
