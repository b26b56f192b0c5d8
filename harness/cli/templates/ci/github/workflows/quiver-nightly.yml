# Looks for new failures every night: puts the corpus through every audit, and explores beyond it.
name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      # Build your engine here.
      - name: Audit
        run: quiver audit --junit audit.xml --html audit.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: audit
          path: audit.*

  explore:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      # Build your engine here.
      - name: Explore
        env:
          EXPLORE_SECONDS: 1800
        run: quiver explore --seconds "$EXPLORE_SECONDS" --audit --dry-run --html explore.html
      # Each finding is a shrunk play. Download one, and `quiver repro` makes a bug of it.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: explore
          path: |
            explore.html
            .quiver/findings/
          include-hidden-files: true
