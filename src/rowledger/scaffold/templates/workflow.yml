# Checks the contracts, and says on each pull request what it would do to production's figures.
# Each job is skipped until its repository variables are set:
#   ROWLEDGER_SOURCE      for both: what `pip install` takes for rowledger, its git URL or the path of a wheel in this
#                         repository. For Databricks: rowledger[databricks] @ that URL
#   ROWLEDGER_PRODUCTION  for the preview: the dbt target that production is built on
#   ROWLEDGER_FETCH       on DuckDB, a command that copies production's warehouse.duckdb and landing/ into this folder
# On Databricks, set the variables and the secret below instead of the last. Rights to read are enough.
name: rowledger

on: [push, pull_request]

env:
  DO_NOT_TRACK: "1"
  ROWLEDGER_SOURCE: ${{ vars.ROWLEDGER_SOURCE }}

jobs:
  # Every contract is valid, and the committed models are those that it gives. This needs no warehouse.
  check:
    if: vars.ROWLEDGER_SOURCE != ''
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "$ROWLEDGER_SOURCE"
      - run: rowledger sync --check

  preview:
    if: github.event_name == 'pull_request' && vars.ROWLEDGER_SOURCE != '' && vars.ROWLEDGER_PRODUCTION != ''
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "$ROWLEDGER_SOURCE"
      - name: Preview against production
        env:
          ROWLEDGER_PRODUCTION: ${{ vars.ROWLEDGER_PRODUCTION }}
          ROWLEDGER_FETCH: ${{ vars.ROWLEDGER_FETCH }}
          DBT_ROWLEDGER_LANDING: ${{ vars.DBT_ROWLEDGER_LANDING }}
          DATABRICKS_HOST: ${{ vars.DATABRICKS_HOST }}
          DATABRICKS_HTTP_PATH: ${{ vars.DATABRICKS_HTTP_PATH }}
          DATABRICKS_CATALOG: ${{ vars.DATABRICKS_CATALOG }}
          DATABRICKS_SCHEMA: ${{ vars.DATABRICKS_SCHEMA }}
          DATABRICKS_TOKEN: ${{ secrets.DATABRICKS_TOKEN }}
        run: |
          # GitHub gives an unset variable as empty text, which would take the place of the profile's default.
          for name in ${!DATABRICKS_@} DBT_ROWLEDGER_LANDING; do [ -n "${!name}" ] || unset "$name"; done
          dbt deps
          bash -ec "$ROWLEDGER_FETCH"
          rowledger preview --markdown --require-built --target "$ROWLEDGER_PRODUCTION" > preview.md
          cat preview.md >> "$GITHUB_STEP_SUMMARY"
      - run: gh pr comment "$PULL_REQUEST" --body-file preview.md
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
