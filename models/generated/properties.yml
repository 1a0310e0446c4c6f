# Written by rowledger sync: edit the contracts, not this file.
models:
- name: rowledger_runs
  description: One row is one entity in one build.
  columns:
  - {name: entity, description: The entity.}
  - {name: run_id, description: 'The build: dbt''s invocation id.'}
  - {name: verdict, description: PASS or HOLD.}
  - {name: deliveries, description: The rows of Bronze.}
  - {name: accepted, description: The rows of Silver.}
  - {name: quarantined, description: The rows of quarantine.}
  - {name: excluded, description: The excluded rows.}
  - {name: held_by, description: 'The failed checks, separated by spaces.'}
  - {name: batches, description: 'The ids of the batches in Bronze, as a JSON array.'}
  - {name: batch_count, description: How many they are.}
  - {name: cutoff, description: 'The variable rowledger_cutoff, or else when the build began.'}
  - {name: time_zone, description: The contract's time zone.}
  - {name: contract_hash, description: An MD5 of the contract.}
  - {name: table_versions, description: 'Each table''s version, as a JSON object.'}
  - {name: started_at, description: When the build began.}
  - {name: finished_at, description: When the verdict was reached.}
  - {name: rowledger_version, description: The version of the dbt package.}
- name: rowledger_checks
  description: One row is one finding of one entity in one build, or a check that found nothing.
  columns:
  - {name: entity, description: The entity.}
  - {name: run_id, description: 'The build: dbt''s invocation id.'}
  - {name: check_name, description: The finding's name.}
  - {name: severity, description: 'error if a failure makes the verdict HOLD, else warn.'}
  - {name: failing_rows, description: How many rows fail it.}
  - {name: first_rows, description: 'Up to twenty of them, as a JSON array.'}
  - {name: cure, description: 'What to do, if it failed.'}
  - {name: checked_at, description: When the verdict was reached.}
  - {name: level, description: 'hold, review or note.'}
  - {name: message, description: 'What was found, in words.'}
- name: rowledger_batches
  description: One row is a batch, an empty one too.
  columns:
  - {name: entity, description: The entity.}
  - {name: batch_id, description: The batch.}
  - {name: source_file, description: The name of the file or relation that it came from.}
  - {name: checksum, description: The MD5 of its landed file. NULL for a batch that was copied from a relation.}
  - {name: arrived_at, description: When it arrived.}
  - {name: deliveries, description: 'How many deliveries it has. For a file, as rowledger load counted them.'}
- name: rowledger_built_decisions
  description: One row is a decision that has had effect in this target, so that it is missed if it goes from the file.
  columns:
  - {name: entity, description: The entity that the decision is about.}
  - {name: decision, description: 'What was decided, such as repair, waive, accept, withdraw, undo, close, adjust, pair or approve.'}
  - {name: raw_row_id, description: 'The delivery, for a decision on one.'}
  - {name: batch_id, description: 'The batch, for a decision on a whole one. Beside the id of a source''s row, a mark that it was seen.'}
  - {name: business_day, description: 'The first day that is closed or reopened, or the day that an adjustment is booked on.'}
  - {name: reason, description: 'The reasons that held the delivery, or the findings of the accepted batch, separated by spaces.'}
  - {name: details, description: 'A JSON object: the new text of each column for a repair, the last day and the seal for a close.'}
  - {name: decided_by, description: Who decided.}
  - {name: decided_at, description: 'When, as an ISO instant. Of two decisions on one thing, the later stands.'}
  - {name: note, description: Why.}
  - {name: format, description: '1 or empty, or 2 where approval is needed. A command adds `after` and the last decisions that it knew.'}
  - {name: run_id, description: The build that first took it.}
  - {name: _format, description: The version of the stored format.}
- name: rowledger_seals
  description: 'One row is a row of a seal: of what a close or an adjustment has signed. Rows are only ever added.'
  columns:
  - {name: entity, description: The entity.}
  - {name: seal, description: 'The seal''s digest, as the decisions file has it.'}
  - {name: part, description: 'head, or the table of the seal that the row is in, such as deliveries.'}
  - {name: place, description: The row's number in that table.}
  - {name: business_day, description: 'The day that it is of, if any.'}
  - {name: cells, description: 'Its signed values, with tabs between them. The head names the columns.'}
  - {name: other_cells, description: Its other values.}
  - {name: _format, description: The version of the stored format.}
- name: rowledger_rule_failures
  description: One row is a rule in a batch. A delivery may fail several rules, so these do not add up to the quarantine.
  columns:
  - {name: entity, description: The entity.}
  - {name: batch_id, description: The batch.}
  - {name: arrived_at, description: When it arrived.}
  - {name: rule_name, description: The rule.}
  - {name: severity, description: 'error for a rule that quarantines, warn for a warning.'}
  - {name: failing_rows, description: How many of the batch's deliveries fail it.}
- name: rowledger_progress
  description: One row is a step of one table's progress, from which the next build knows what is left to do.
  columns:
  - {name: subject, description: 'The table, or ''lease''.'}
  - {name: step, description: '1, 2, … for each table.'}
  - {name: state, description: 'How far it has come, as JSON.'}
  - {name: run_id, description: 'The build: dbt''s invocation id.'}
  - {name: written_at, description: When the row was written.}
  - {name: format, description: The version of the stored format.}
  config:
    docs: {show: false}
