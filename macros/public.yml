macros:
  - name: test_exactly_one_outcome
    description: Gives each id of the model that is lost, doubled, unknown, reused or NULL.
    arguments:
      - &model {name: model, type: relation, description: The model that the test is attached to.}
      - &id {name: id, type: column, description: "The column that names a delivery. Default: raw_row_id."}
      - &outcomes {name: outcomes, type: "list[relation]", description: The relations that a delivery may end in.}
      - &tested {name: entity, type: "optional[string]", description: Set by rowledger sync. The contract then gives the other arguments.}
      - &reads {name: reads, type: "list[relation]", description: "What else it reads, so that dbt builds that first."}

  - name: test_row_count_balance
    description: Gives one row if the counts of the outcomes do not add up to the model's.
    arguments: [*model, *outcomes, *tested, *reads]

  - name: test_values_unchanged
    description: Gives each value of the model that is not the one under the same id in the source.
    arguments:
      - *model
      - {name: source, type: relation, description: Where the values came from.}
      - *id
      - &columns {name: columns, type: "list[column]", description: The columns to compare.}
      - *tested
      - *reads

  - name: test_grain_balance
    description: Gives each line of the model that is missing, extra, split or unequal when the detail is summed again.
    arguments:
      - *model
      - &detail {name: detail, type: relation, description: The records that were summed.}
      - &grain {name: grain, type: "list[column]", description: The columns that make a line.}
      - &measures {name: measures, type: "dict[string, string]", description: "Each measure's name, and its SQL aggregate over the detail."}
      - &tolerance {name: tolerance, type: "optional[dict[string, float]]", description: The greatest difference allowed in a measure.}
      - *tested
      - {name: report, type: "optional[string]", description: Set by rowledger sync.}
      - *reads

  - name: test_roll_forward
    description: Gives each account and month of the model that is missing, doubled, not what the detail gives, or does not begin where the last ended.
    arguments:
      - *model
      - {name: detail, type: relation, description: The movements.}
      - {name: by, type: "list[column]", description: The columns that make an account.}
      - {name: change, type: string, description: SQL for what a movement adds to its account.}
      - {name: day, type: column, description: "The detail's date. Default: business_day."}
      - *tested
      - {name: balance, type: "optional[string]", description: Set by rowledger sync.}
      - *reads

  - name: test_fan_out_balance
    description: Gives each row of the model with too few or too many children, and the children that have no parent.
    arguments:
      - *model
      - {name: children, type: "optional[relation]", description: "With the test on the parents: what they became."}
      - {name: parents, type: "optional[relation]", description: "With the test on the children instead: the parents."}
      - *id
      - {name: parent_id, type: "optional[column]", description: "The children's column that names the parent. Default: the same as id."}
      - {name: expected, type: any, description: "How many children a parent should have: a number, a column or SQL."}

  - name: test_outcomes_follow_rules
    description: Routes all of Bronze again, and gives each delivery that is stored with another outcome, reason or value.
    arguments:
      - *model
      - &entity {name: entity, type: string, description: The entity.}
      - *reads

  - name: test_gate_conditions
    description: Fails on each hold that has no generic test of its own, and names it in its message.
    arguments: [*model, *entity, *reads]

  - name: test_sound_inputs
    description: In dbt build, fails on each hold on a batch or an input, so that dbt skips the models that are made from this Silver.
    arguments: [*model, *entity, *reads]

  - name: passed
    description: In a model of your own, stops it from being written while an entity's verdict is HOLD. It gives no SQL.
    arguments: [*entity]

  - name: test_source_balance
    description: Warns of each line of the source's control totals that differs from what arrived.
    arguments:
      - *model
      - {name: totals, type: relation, description: "The source's own figures, with the grain's columns and one for each measure."}
      - *grain
      - *measures
      - *tolerance
      - {name: distinct, type: "optional[list[column]]", description: Rows that agree on all these columns count once.}
      - *tested
      - *reads

  - name: test_match_balance
    description: Gives each record that a match has lost, doubled or wrongly paired, and any part of the gap that it does not explain.
    arguments:
      - *model
      - {name: own, type: relation, description: The records of the own side.}
      - {name: theirs, type: relation, description: Those of the other.}
      - &amount {name: amount, type: "dict[string, string]", description: "The SQL for each side's amount, under own and theirs."}
      - &leeway {name: tolerance, type: "optional[dict[string, float]]", description: "The difference allowed, as amount and share."}
      - *tested
      - {name: match, type: "optional[string]", description: Set by rowledger sync.}
      - *reads

  - name: gate
    description: The whole body of a model that publishes a hand-written Gold model only while its checks hold.
    arguments:
      - {name: gold, type: relation, description: The figures to publish.}
      - *detail
      - *grain
      - *measures
      - *tolerance
      - {name: source, type: "optional[relation]", description: The deliveries as they came. Needed by outcomes and columns.}
      - *id
      - *outcomes
      - *columns

  - {name: bronze, description: "The model `bronze_<entity>`.", arguments: [*entity, *reads]}
  - {name: routed, description: "The model `stg_<entity>`, called around the steps that follow here.", arguments: [*entity, *reads]}
  - name: typed
    description: The step that reads each column's text as its type.
    arguments:
      - &run {name: run, type: "dict[string, any]", description: What `routed` passes to its body.}
      - {name: columns, type: "dict[string, string]", description: Each column's type.}
  - name: dated
    description: The step that adds the business day.
    arguments:
      - *run
      - {name: by, type: column, description: The date or timestamp column that gives it.}
      - {name: time_zone, type: string, description: The zone of the day.}
      - {name: starts_at, type: "optional[string]", description: The local time at which a day starts.}
  - name: related
    description: The step that joins what other entities say.
    arguments:
      - *run
      - {name: references, type: "dict[string, string]", description: "Each column's entity.column."}
      - {name: lookups, type: "dict[string, any]", description: "Each lookup's to, by and measures."}
  - name: derived
    description: The steps that add derived columns.
    arguments: [*run, {name: columns, type: "dict[string, string]", description: Each column's SQL.}]
  - name: tagged
    description: The steps that ask every rule.
    arguments:
      - *run
      - {name: exclude, type: "dict[string, string]", description: "Each reason, and the SQL that excludes a delivery for it."}
      - {name: delete_when, type: "optional[string]", description: The SQL that marks a deletion.}
      - {name: rules, type: "dict[string, string]", description: "The rules that the columns' options imply, then the contract's own."}
      - {name: business_rules, type: "dict[string, string]", description: Those asked only of a delivery that meets the rules.}
      - {name: warnings, type: "dict[string, string]", description: Those that only warn.}
      - {name: total_lines, type: string, description: "What becomes of a file's own totals: quarantine or exclude."}
  - name: first_of_each_key
    description: The last steps, where the first valid delivery of a key is accepted.
    arguments:
      - *run
      - &key {name: key, type: "list[column]", description: The columns that identify a record.}
      - &ignoring {name: ignoring, type: "list[column]", description: The columns that are not content.}
  - name: latest_of_each_key
    description: The last steps, where the latest valid delivery of a key is accepted.
    arguments: [*run, *key, {name: by, type: string, description: "The column that orders changes, or arrival."}, *ignoring]
  - name: each_line_once
    description: The last steps, where there is no key.
    arguments: [*run, {name: replays, type: string, description: batch or line.}, *ignoring]
  - name: latest_extract
    description: The last steps, where each batch is the whole list.
    arguments:
      - *run
      - *key
      - {name: within, type: "list[column]", description: An extract removes keys only where it holds these columns' values.}
      - *ignoring
  - {name: copied_extract, description: "The model `bronze_<entity>`, where `from` is a full extract.", arguments: [*entity, *reads]}
  - {name: history, description: "The model `history_<entity>`.", arguments: [*entity]}
  - {name: adjustments, description: "The model `adjustments_<entity>`.", arguments: [*entity]}
  - name: compiled_contract
    description: "The model `rowledger_contract_<entity>`, which carries the compiled contract and builds nothing."
    arguments: [{name: compiled, type: "dict[string, any]", description: What rowledger sync compiled.}]
  - {name: checked, description: "The model `rowledger_checked_<entity>`, which stands after all that a verdict is about.", arguments: [*entity, *reads]}
  - {name: valid_half, description: "The model `bronze_<entity>_valid`.", arguments: [*entity]}
  - {name: quarantine_half, description: "The model `bronze_<entity>_quarantine`.", arguments: [*entity]}
  - {name: silver, description: "The model `silver_<entity>`.", arguments: [*entity]}
  - {name: quarantine, description: "The model `quarantine_<entity>`.", arguments: [*entity]}
  - {name: excluded, description: "The model `excluded_<entity>`.", arguments: [*entity]}
  - {name: ledger, description: "The model `ledger_<entity>`.", arguments: [*entity]}
  - name: gold
    description: "The model `gold_<report>`."
    arguments: [*entity, &report {name: name, type: string, description: The report.}, *grain, *measures]
  - {name: published, description: "The model `published_<report>`, with the gate in it.", arguments: [*entity, *report, *reads]}
  - {name: snapshot_published, description: "The snapshot `snapshot_<report>`.", arguments: [*entity, *report]}
  - name: match
    description: "The model `match_<name>`."
    arguments:
      - *entity
      - &match {name: name, type: string, description: The match.}
      - &theirs {name: theirs, type: string, description: The entity on the other side.}
      - *amount
      - *leeway
      - {name: passes, type: "list[any]", description: The passes in their order.}
  - {name: published_match, description: "The model `published_<name>` of a match, with the gates in it.", arguments: [*entity, *match, *theirs, *reads]}
  - {name: reconciliation, description: "The view `reconciliation_<name>` of a match.", arguments: [*entity, *match, *theirs]}
  - name: balance
    description: "The model `balance_<name>`."
    arguments:
      - *entity
      - &balance {name: name, type: string, description: The balance.}
      - {name: amounts, type: "dict[string, string]", description: "The SQL for its change, and for a stated opening and closing."}
      - {name: stated_in, type: string, description: The entity that states its balances.}
      - {name: by, type: "list[column]", description: The columns that make an account.}
      - {name: order_by, type: "list[column]", description: The order of the records within a day.}
      - {name: tolerance, type: any, description: The greatest difference that is no break.}
  - {name: stated_balances, description: "The model `rowledger_stated_<name>`.", arguments: [*entity, *balance, *reads]}
  - {name: breaks, description: "The model `breaks_<name>`.", arguments: [*entity, *balance]}
  - {name: published_balance, description: "The model `published_<name>` of a balance, with the gate in it.", arguments: [*entity, *balance, *reads]}
  - {name: rule_failures, description: The model rowledger_rule_failures., arguments: [*reads]}
  - name: record_table
    description: The model of a table that the hooks add rows to.
    arguments: [{name: name, type: string, description: "rowledger_runs, rowledger_checks, rowledger_batches or rowledger_progress."}, *reads]

  - {name: contract, description: "An entity's contract, checked and with its defaults.", arguments: [*entity]}
  - {name: version, description: The version of this package.}
  - {name: instant_type, description: The engine's type for an instant.}
  - name: literal
    description: Any text as a SQL string that means exactly that text on this engine.
    arguments: [{name: text, type: "optional[string]", description: The text.}]
  - name: literals
    description: Several texts as the inside of an `in (…)` list.
    arguments: [{name: texts, type: "list[string]", description: The texts.}]
  - {name: begin_build, description: "The on-run-start hook. It refuses models that are behind their contracts, and notes the batches and seeds to build from."}
  - name: end_build
    description: The on-run-end hook. It records and prints each verdict, and fails the build on a HOLD.
    arguments: [{name: results, type: "list[any]", description: dbt's results of the build.}]
  - name: load_csv_rows
    description: Loads the decisions seed as dbt parsed it, and leaves every other seed to dbt.
    arguments:
      - {name: model, type: any, description: The seed.}
      - {name: agate_table, type: any, description: Its rows.}
  - {name: command_macros, description: "Gives the command line this package's macros, all in one context."}
  - name: read_requests
    description: The rules of approval, which a build and the command line share.
    arguments:
      - {name: rows, type: "list[any]", description: "The decisions on one entity or match, in order."}
      - {name: requests, type: any, description: An empty mapping that it fills.}
