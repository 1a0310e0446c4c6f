macros:
  - name: test_exactly_one_outcome
    description: Gives each id of the model that is lost, doubled, unknown, reused or NULL.
    arguments:
      - &model {name: model, type: relation, description: The model that the test is attached to.}
      - &id {name: id, type: column, description: "The column that names a delivery. Default: raw_row_id."}
      - &outcomes {name: outcomes, type: "list[relation]", description: The relations that a delivery may end in.}
      - &tested {name: entity, type: "optional[string]", description: Set by rowledger sync. The contract then gives the other arguments.}

  - name: test_row_count_balance
    description: Gives one row if the counts of the outcomes do not add up to the model's.
    arguments: [*model, *outcomes, *tested]

  - name: test_values_unchanged
    description: Gives each value of the model that is not the one under the same id in the source.
    arguments:
      - *model
      - {name: source, type: relation, description: Where the values came from.}
      - *id
      - &columns {name: columns, type: "list[column]", description: The columns to compare.}
      - *tested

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
      - &reads {name: reads, type: "list[relation]", description: "What else it reads, so that dbt builds that first."}

  - name: test_gate_conditions
    description: Gives each failed condition of the gate that has no generic test of its own.
    arguments: [*model, *entity, *reads]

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
  - {name: staging, description: "The model `stg_<entity>`.", arguments: [*entity, *reads]}
  - {name: valid_half, description: "The model `bronze_<entity>_valid`.", arguments: [*entity]}
  - {name: quarantine_half, description: "The model `bronze_<entity>_quarantine`.", arguments: [*entity]}
  - {name: silver, description: "The model `silver_<entity>`.", arguments: [*entity]}
  - {name: quarantine, description: "The model `quarantine_<entity>`.", arguments: [*entity]}
  - {name: excluded, description: "The model `excluded_<entity>`.", arguments: [*entity]}
  - {name: ledger, description: "The model `ledger_<entity>`.", arguments: [*entity]}
  - name: gold
    description: "The model `gold_<report>`."
    arguments: [*entity, &report {name: name, type: string, description: The report.}]
  - {name: published, description: "The model `published_<report>`, with the gate in it.", arguments: [*entity, *report, *reads]}
  - {name: snapshot_published, description: "The snapshot `snapshot_<report>`.", arguments: [*entity, *report]}
  - {name: rule_failures, description: The model rowledger_rule_failures., arguments: [*reads]}
  - name: record_table
    description: The model of a table that the hooks add rows to.
    arguments: [{name: name, type: string, description: "rowledger_runs, rowledger_checks or rowledger_progress."}]

  - {name: contract, description: "An entity's contract, checked and with its defaults.", arguments: [*entity]}
  - {name: version, description: The version of this package.}
  - {name: instant_type, description: The engine's type for an instant.}
  - name: literal
    description: Any text as a SQL string that means exactly that text on this engine.
    arguments: [{name: text, type: "optional[string]", description: The text.}]
  - name: literals
    description: Several texts as the inside of an `in (…)` list.
    arguments: [{name: texts, type: "list[string]", description: The texts.}]
  - {name: begin_build, description: The on-run-start hook. It checks the selected contracts and lists the landed batches.}
  - name: end_build
    description: The on-run-end hook. It records and prints each verdict, and fails the build on a HOLD.
    arguments: [{name: results, type: "list[any]", description: dbt's results of the build.}]
  - name: answer
    description: The operation through which the command line reads the warehouse.
    arguments:
      - {name: question, type: string, description: Which question.}
      - {name: arguments, type: "dict[string, any]", description: Its arguments.}
