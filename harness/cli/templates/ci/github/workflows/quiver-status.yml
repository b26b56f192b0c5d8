# Writes last month's status report on the first of each month.
name: Status report
on:
  schedule:
    - cron: "23 6 1 * *"
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/quiver
      # Build your engine here, if the report should list its phases in order of play.
      - name: Report
        run: |
          month=$(date -d "$(date +%Y-%m-01) - 1 day" +%Y-%m)
          quiver report --month "$month" --out "status/$month.html"
          quiver report --month "$month" --out "status/$month.md" --charts
      - uses: actions/upload-artifact@v6
        with:
          name: status
          path: status/
