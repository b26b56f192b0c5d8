# Use this as .gitlab-ci.yml, or include it from yours. Its jobs are all in the stage `test`.
# Then make two pipeline schedules: a nightly one with the variable SCHEDULE set to nightly, and a
# monthly one with it set to monthly.

# One pipeline for a push: the merge request's if one is open, and otherwise the branch's.
# A `workflow` in your own file takes the place of this one.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

.quiver:
  # With an archive, any image will do that has curl, glibc and what your engine needs.
  image: rust:1.95
  variables:
    # The address of a release archive for Linux, and its checksum from SHA256SUMS.
    QUIVER_ARCHIVE: ""
    QUIVER_SHA256: ""
    # Only if there is no archive: Quiver's git repository, and the tag or commit to build.
    QUIVER_GIT: ""
    QUIVER_REV: ""
  cache:
    key: quiver-$QUIVER_REV
    paths: [.quiver/built/]
    when: always
  before_script:
    - |
      tools=$PWD/.quiver/built
      if [ -n "$QUIVER_ARCHIVE" ]; then
        tools=$(mktemp -d)
        curl --fail --silent --show-error --location --retry 3 --output "$tools/archive" "$QUIVER_ARCHIVE"
        echo "$QUIVER_SHA256 *$tools/archive" | sha256sum --check
        tar -xzf "$tools/archive" -C "$tools" --strip-components 1
      elif [ -z "$QUIVER_GIT" ] || [ -z "$QUIVER_REV" ]; then
        echo "Name an archive, or git and rev, in the variables of the job .quiver" >&2
        exit 2
      elif [ ! -x "$tools/bin/quiver" ]; then
        # Outside the checkout, whose rust-toolchain.toml is the game's.
        (cd / && cargo install --locked --root "$tools" --git "$QUIVER_GIT" --rev "$QUIVER_REV" quiver-harness)
      fi
      export PATH="$tools/bin:$PATH"
    # Build your engine here.

quiver-replay:
  extends: .quiver
  parallel: 4
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - quiver run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --results "shards/$CI_NODE_INDEX.json" --html "shards/$CI_NODE_INDEX.html"
  artifacts:
    when: always
    paths: [shards/]

# Fails if a case failed, or if a shard left no results.
quiver-merge:
  extends: .quiver
  needs: [quiver-replay]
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

# Fails if a phase or a mark that the engine lists has no case, as when a folder of them is lost.
quiver-coverage:
  extends: .quiver
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - quiver coverage --require

# Runs every audit that the engine allows.
quiver-audit:
  extends: .quiver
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
quiver-explore:
  extends: .quiver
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

quiver-status:
  extends: .quiver
  rules:
    - if: $SCHEDULE == "monthly"
  script:
    - month=$(date -d "$(date +%Y-%m-01) - 1 day" +%Y-%m)
    - quiver report --month "$month" --out "status/$month.html"
    - quiver report --month "$month" --out "status/$month.md" --charts
  artifacts:
    paths: [status/]
