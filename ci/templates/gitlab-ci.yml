# Copy this to .gitlab-ci.yml, or include it from yours. Set the CI/CD variables QUIVER_GIT (where
# Quiver's source is) and QUIVER_REV (a tag or a commit). Then make two pipeline schedules: a
# nightly one with the variable SCHEDULE set to nightly, and a monthly one with it set to monthly.
stages: [test, report]

.quiver:
  image: rust:1.95
  cache:
    key: quiver-$QUIVER_REV
    paths: [.tools/]
  before_script:
    - export PATH="$PWD/.tools/bin:$PATH"
    - command -v quiver || cargo install --locked --root .tools --git "$QUIVER_GIT" --rev "$QUIVER_REV" quiver-harness
    # Build your engine here.

replay:
  extends: .quiver
  stage: test
  parallel: 4
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - quiver run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --results "shards/$CI_NODE_INDEX.json" --html "shards/$CI_NODE_INDEX.html"
  artifacts:
    when: always
    paths: [shards/]

# Fails if a case failed, or if a shard left no results.
merge:
  extends: .quiver
  stage: report
  needs: [replay]
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
      when: always
  script:
    - quiver merge shards/*.json --junit junit.xml --html run.html --results results.json
  artifacts:
    when: always
    paths: [run.html, results.json]
    reports:
      junit: junit.xml

audit:
  extends: .quiver
  stage: test
  rules:
    - if: $SCHEDULE == "nightly"
  script:
    - quiver audit --junit audit.xml --html audit.html
  artifacts:
    when: always
    paths: [audit.html]
    reports:
      junit: audit.xml

# Each finding is a shrunk play. Download one, and `quiver repro` makes a bug of it.
explore:
  extends: .quiver
  stage: test
  rules:
    - if: $SCHEDULE == "nightly"
  variables:
    EXPLORE_SECONDS: "1800"
  script:
    - quiver explore --seconds "$EXPLORE_SECONDS" --audit --dry-run --junit explore.xml --html explore.html
  artifacts:
    when: always
    paths: [explore.html, .quiver/findings/]
    reports:
      junit: explore.xml

status:
  extends: .quiver
  stage: report
  rules:
    - if: $SCHEDULE == "monthly"
  script:
    - month=$(date -d "$(date +%Y-%m-01) - 1 day" +%Y-%m)
    - quiver report --month "$month" --out "status/$month.html"
    - quiver report --month "$month" --out "status/$month.md" --charts
  artifacts:
    paths: [status/]
