# Copy into .circleci/config.yml. The default branch is taken to be `main`.
# ci/setup.sh is yours: it installs your projects' dependencies and puts polymut on PATH.
version: 2.1

executors:
  tests:
    docker:
      - image: cimg/base:current

jobs:
  change:
    executor: tests
    steps:
      - checkout
      - run: ci/setup.sh
      - restore_cache:
          keys:
            - polymut-change-
      - run: git fetch origin main
      - run: polymut run --since origin/main
      - save_cache:
          key: polymut-change-{{ .Revision }}
          paths: [~/.cache/polymut]
          when: always
      - store_artifacts:
          path: reports/mutation

  shard:
    executor: tests
    parallelism: 4
    steps:
      - checkout
      - run: ci/setup.sh
      - restore_cache:
          keys:
            - polymut-shard-{{ .Environment.CIRCLE_NODE_INDEX }}-
      - run: polymut run --shard auto --reporters json --out "shards/$CIRCLE_NODE_INDEX"
      - save_cache:
          key: polymut-shard-{{ .Environment.CIRCLE_NODE_INDEX }}-{{ .Revision }}
          paths: [~/.cache/polymut]
          when: always
      - persist_to_workspace:
          root: .
          paths: [shards]

  merge:
    executor: tests
    steps:
      - checkout
      - run: ci/setup.sh
      - attach_workspace:
          at: .
      - run: polymut merge shards/*/mutation.json
      - store_artifacts:
          path: reports/mutation

workflows:
  change:
    jobs:
      - change:
          filters:
            branches:
              ignore: main

  nightly:
    triggers:
      - schedule:
          cron: "17 2 * * *"
          filters:
            branches:
              only: main
    jobs:
      - shard
      - merge:
          requires: [shard]
