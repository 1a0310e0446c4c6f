# Checks the contracts, builds them and keeps the dashboard.
# rowledger is on no package index: set the repository variable ROWLEDGER_SOURCE to what `pip install` takes for it,
# such as its git URL or the path of a wheel in this repository.
name: rowledger

on: [push, pull_request]

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      DO_NOT_TRACK: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "${ROWLEDGER_SOURCE:?Set the repository variable ROWLEDGER_SOURCE}"
        env:
          ROWLEDGER_SOURCE: ${{ vars.ROWLEDGER_SOURCE }}
      - run: rowledger sync --check
      - run: dbt deps
      - run: dbt build
      - run: rowledger report -o report.html
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
