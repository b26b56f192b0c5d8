# Replays the corpus on every push, in shards, merges their results, and checks its coverage.
name: Replay
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      # Build your engine here.
      - name: Replay
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: quiver run --shard "$SHARD/$SHARDS" --results "shards/$SHARD.json" --html "shards/$SHARD.html"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shards/
          overwrite: true

  # Make this the required check: it fails if a case failed, or if a shard left no results.
  merge:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards/
          merge-multiple: true
      - name: Merge
        run: quiver merge shards/*.json --junit junit.xml --html run.html --results results.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: replay
          path: |
            junit.xml
            run.html
            results.json
          overwrite: true

  # Fails if a phase or a mark that the engine lists has no case, as when a folder of them is lost.
  coverage:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      # Build your engine here.
      - name: Coverage
        run: quiver coverage --require

  # Runs when you start the workflow by hand. Remove the `if` to run it on every push.
  windows:
    if: github.event_name == 'workflow_dispatch'
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
        with:
          # Name the archive for Windows. Without one, Quiver is built from the action's git and rev.
          archive: ""
          sha256: ""
      # Build your engine here.
      - name: Replay
        run: quiver run --html windows.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: windows
          path: windows.html
          overwrite: true
