{#
    Every finding that rowledger knows. Python reads the YAML below too, and the manual's list is written from it.

    level     hold, review or note
    about     one of the `kinds`, which give it some of the fields below, and these:
              previewed     `preview` reports it
              accept        `accept --batch` ends it. Its rows must have a `batch_id`
              acknowledge   `close --acknowledge` passes it, if it is a review
              allow         a contract may list it under `allow`, which makes it a note
    means     one sentence. It is the message where the finding's rows have none of their own
    cure      a line for each way out. ENTITY, and the capitals of `placeholders`, are filled in from the first row.
              A line is left out where the row lacks one of them
    by        who finds it. Left out: the macro `_find_<name>(contract, scope)`
              load      the loader, which writes it into the batch's notes. A `_find_<name>` may judge those further
              command   `_find_<name>` in warehouse/findings.py, where SQL cannot tell
              status    status/staleness.py
    each      report, balance or match, if there is one for each, named as in grain_balance:daily
    tested    it has a dbt test of its own
    stage     when a hold can first be worked out. Left out: once the tables of the outcomes and the ledger are built
              input     with Silver, and such a hold makes dbt build skip all that reads it
              silver    with Silver
              gold      with Gold
    always    it needs no table, so a failed or partial build reports it too
    beside    the build prints it on the line of the verdict, as in "PASS, but ..."
    answers   balance or complete: the question of `status` that it answers with No
    new       it stopped nothing in release 0.2, so it spares the batches that a close of that release saw
#}
{% macro _catalogue_text() %}
{% set catalogue %}
kinds:
  tables: {title: The proof, answers: balance}
  figures: {title: The figures, previewed: true}
  inputs: {title: The inputs, stage: input, previewed: true}
  batch: {title: A batch, stage: input, previewed: true, accept: true, acknowledge: true, allow: true}
  source: {title: A source table, stage: input, previewed: true, accept: true, acknowledge: true, allow: true}
  values: {title: The values, previewed: true, acknowledge: true, allow: true}
  completeness: {title: Completeness, acknowledge: true}
  decisions: {title: The decisions, acknowledge: true}
  match: {title: A match, each: match, acknowledge: true}
  landing: {title: The landing folder}
  build: {title: The last build}
  pending: {title: What waits}

placeholders:
  BATCH: batch_id
  EARLIER: earlier_batch_id
  OLD: old_batch_id
  NEW: new_batch_id
  ID: raw_row_id
  PARENT: parent
  DAY: day
  MATCH: match
  BALANCE: balance
  SIDE: side
  RECORD: record
  TABLE: table
  GRAIN: grain_column

findings:
  up_to_date:
    level: hold
    about: tables
    means: A table was not built again after a change in Bronze, the contract, the decisions or a Silver that it reads.
    cure: ["Run: dbt build"]
  batches_whole:
    level: hold
    about: tables
    stage: silver
    means: Bronze holds more, fewer or other lines of a batch than arrived.
    cure: &restore_bronze
      - "Undo the change, or restore the warehouse from a backup."
      - "Every landed file is still there, so a build can take them all again after: alter table TABLE rename to bronze_ENTITY_damaged"
  bronze_unchanged:
    level: hold
    about: tables
    stage: silver
    means: A row of Bronze was changed, added or removed outside dbt.
    cure: *restore_bronze
  exactly_one_outcome:
    level: hold
    about: tables
    tested: true
    means: A delivery has no outcome or two, or an id is unknown, reused or NULL.
    cure: &rebuild ["A table was changed outside dbt. Make it again from Bronze: dbt build --full-refresh"]
  row_count_balance:
    level: hold
    about: tables
    tested: true
    means: The counts of the outcomes do not add up to Bronze.
    cure: *rebuild
  values_unchanged:
    level: hold
    about: tables
    tested: true
    stage: silver
    means: A value in Silver is not what the delivery's text gives.
    cure: *rebuild
  outcomes_follow_rules:
    level: hold
    about: tables
    tested: true
    means: An outcome, a reason or a value is not what the contract gives.
    cure: *rebuild
  ledger_agrees:
    level: hold
    about: tables
    means: A delivery's last attempt in the ledger is not its present outcome.
    cure: ["Restore any row of it that was changed. To add the attempts that it lacks: dbt build --full-refresh"]
  grain_balance:
    level: hold
    about: tables
    tested: true
    each: report
    stage: gold
    means: A line of Gold is missing, extra or split in two, or is not what Silver adds up to.
    cure: *rebuild
  roll_forward:
    level: hold
    about: tables
    tested: true
    each: balance
    stage: gold
    means: A period of a balance is missing or doubled, does not begin where the last ended, or is not what the records give.
    cure: *rebuild
  published_changed:
    level: hold
    about: tables
    by: command
    means: A published report or balance was changed outside dbt.
    cure: ["To publish it again: dbt build"]

  measures_worked_out:
    level: hold
    about: figures
    stage: gold
    means: A measure or an amount of a balance overflows or divides by zero on an accepted record, or Gold holds infinity or NaN.
    cure: ["Add a rule that quarantines these records, or repair or withdraw them."]
  decisions_apply:
    level: hold
    about: figures
    stage: silver
    means: A line is accepted by a decision, but lacks its key or has a value that does not fit its type.
    cure: ["Repair or waive it, or take the decision back: rowledger undo ENTITY ID --note WHY"]
  closed_days_unchanged:
    level: hold
    about: figures
    stage: silver
    means: The figures of a closed day have changed.
    cure: &closed
      - "Undo the cause, or book the change in an open period: rowledger adjust ENTITY --into PERIOD --note WHY"
      - "Or reopen the days, or sign them anew: rowledger close ENTITY FROM TO --restate --note WHY"
  published_balance:
    level: hold
    about: figures
    each: report
    stage: gold
    means: The closed lines as signed, and the open ones with their adjustments, do not add up to Gold.
    cure: *closed
  closed_balances_unchanged:
    level: hold
    about: figures
    each: balance
    stage: gold
    means: A balance of a closed period is no longer the one that was signed.
    cure: *closed
  seals_whole:
    level: hold
    about: figures
    stage: silver
    means: The seal of a close or an adjustment is missing, or was changed.
    cure:
      - "Restore its file in the landing folder ENTITY.seals from a backup."
      - "If there is none, sign those days anew: rowledger close ENTITY FROM TO --restate --note WHY"
  parents_pass:
    level: hold
    about: figures
    means: The entity reads another one that is on HOLD, through a lookup, its stated balances or your own models.
    cure: ["Cure that one. To see why it is held: rowledger status PARENT"]

  decisions_lost:
    level: hold
    about: inputs
    means: A decision that this target has built is no longer in the decisions file.
    cure:
      - "To put it back: rowledger restore ENTITY"
      - "If it is to go, as after switching branches: rowledger forget ENTITY --note WHY"
  decisions_conflict:
    level: hold
    about: inputs
    means: Two decisions contradict each other, and neither was made knowing the other, as on two branches.
    cure:
      - "To say which values are right: rowledger repair ENTITY ID COLUMN=VALUE --note WHY"
      - "To take both back, and decide anew: rowledger undo ENTITY ID --note WHY"
      - "To leave the file out, and decide on the new file's line if there is one: rowledger withdraw ENTITY --batch EARLIER --note WHY"
      - "To leave the batch out: rowledger withdraw ENTITY --batch BATCH --note WHY"
      - "To let the batch count: rowledger undo ENTITY --batch BATCH --note WHY"
      - "To open the day, and close it anew: rowledger reopen ENTITY DAY DAY --note WHY"
      - "To take both back, and pair anew: rowledger undo SIDE RECORD --match MATCH --note WHY"
  batches_lost:
    level: hold
    about: inputs
    means: Bronze was dropped, and the new one lacks lines that the old one had.
    cure:
      - "Restore the landed file, or the warehouse, from a backup."
      - "If those lines are to go, give the table ledger_ENTITY another name, since it has their attempts, and run: rowledger forget ENTITY --note WHY"

  hold_above:
    level: hold
    about: batch
    means: More of a batch is in open quarantine than the contract's `hold_above`.
    cure:
      - "Repair or waive its lines. To see them: rowledger quarantine ENTITY"
      - &withdraw "If the file was sent in error: rowledger withdraw ENTITY --batch BATCH --note WHY"
  mass_removal:
    level: hold
    about: batch
    means: A full extract removes more keys than its `hold_above`.
    cure:
      - "If it is not whole: rowledger withdraw ENTITY --batch BATCH --note WHY"
      - &accept "If it is right as it is: rowledger accept ENTITY --batch BATCH --note WHY"
  repeated_lines:
    level: hold
    about: batch
    new: true
    means: The contract has no key and no `replays`, and a file repeats accepted lines of an earlier file.
    cure:
      - "If it corrects the earlier file: rowledger withdraw ENTITY --batch EARLIER --note WHY"
      - "If the lines really happened twice: rowledger accept ENTITY --batch BATCH --note WHY"
      - "If the files overlap, give the contract a key or, if no line ever changes, `replays: line`."
  respelt_lines:
    level: hold
    about: batch
    new: true
    means: A file has a record of an earlier file but for leading zeros or case, such as ticket `117` for `0117`, so it counts twice.
    cure:
      - "If a spreadsheet changed one of the files, replace that one with the source's own. For the later file: rowledger load ENTITY FILE --replaces BATCH"
      - "To leave one such line out: rowledger withdraw ENTITY ID --note WHY"
      - "If they are different records: rowledger accept ENTITY --batch BATCH --note WHY"
  old_copies:
    level: hold
    about: batch
    new: true
    means: A copy of an earlier file has arrived, and undoes the changes that came in between.
    cure:
      - "If it is only a copy: rowledger withdraw ENTITY --batch BATCH --note WHY"
      - "If the source really changed back: rowledger accept ENTITY --batch BATCH --note WHY"
  undone_repair:
    level: hold
    about: batch
    new: true
    means: A copy of a repaired line has the values that the repair had corrected, and would count with them.
    cure:
      - "If the repair still applies: rowledger repair ENTITY ID COLUMN=VALUE --note WHY"
      - "If the source is right: rowledger accept ENTITY --batch BATCH --note WHY"
  file_totals:
    level: hold
    about: batch
    by: load
    answers: complete
    means: The lines of a file miss its own total, by more than rounding and its quarantined lines explain.
    cure:
      - &replace "Have the file sent again: rowledger load ENTITY FILE --replaces BATCH"
      - "If the total is what is wrong: rowledger accept ENTITY --batch BATCH --note WHY"
  missing_pages:
    level: hold
    about: batch
    by: load
    answers: complete
    means: The pages of an API hold fewer records than they say, report an error, or are only a part of a full extract.
    cure: ["Fetch all the pages: rowledger load ENTITY FILES --one-batch --replaces BATCH", *accept]
  one_unit:
    level: hold
    about: batch
    new: true
    means: A number column has amounts in two currencies, or its header changes its unit, as from `VAT` to `VAT %`.
    cure:
      - "Have it sent in one unit: rowledger load ENTITY FILE --replaces BATCH"
      - *accept
      - "If another column keeps the currencies apart, add `allow: [one_unit]` to the contract."
  absent_column:
    level: hold
    about: batch
    by: load
    means: A file lacks a column that an amount, `exclude` or `delete_when` needs.
    cure: ["If the column has another header there, add that under its `aliases`.", *replace, *accept]
  year_order:
    level: hold
    about: batch
    by: load
    means: Read by the contract's `date_order`, a file's dates, such as `25-03-14`, would span many years.
    cure: ["If the year stands at the other end, correct `date_order` in the contract.", *accept]
  dropped_repair:
    level: hold
    about: batch
    by: load
    means: A replacement file changes a line that was repaired, and does not have the repaired values.
    cure:
      - "If the repair still applies: rowledger repair ENTITY ID COLUMN=VALUE --note WHY"
      - "If the new file is right: rowledger accept ENTITY --batch BATCH --note WHY"
  replaced_lines:
    level: hold
    about: batch
    new: true
    means: Lines of a replaced file count beside its replacement, since a decision brought them back or its withdrawal is on another branch.
    cure:
      - "To leave them out: rowledger withdraw ENTITY --batch EARLIER --note WHY"
      - "To go back to the old file: rowledger withdraw ENTITY --batch BATCH --note WHY && rowledger undo ENTITY --batch OLD --note WHY"
      - "To keep the old file alone: rowledger withdraw ENTITY --batch NEW --note WHY"
      - "If the new file lacks them: rowledger accept ENTITY --batch BATCH --note WHY"
  replaces_other_file:
    level: hold
    about: batch
    new: true
    means: A replacement has no record of the file that it replaces, but other days or another file's records.
    cure:
      - "If it names the wrong file, take it back, and then load it anew: rowledger withdraw ENTITY --batch BATCH --note WHY && rowledger undo ENTITY --batch EARLIER --note WHY"
      - *accept
  replaced_twice:
    level: hold
    about: batch
    new: true
    means: Two files each replace the same one, as on two branches, and both count.
    cure:
      - "To keep the later: rowledger withdraw ENTITY --batch EARLIER --note WHY"
      - "To keep the earlier: rowledger withdraw ENTITY --batch BATCH --note WHY"
      - "If each has a part of the lines: rowledger accept ENTITY --batch BATCH --note WHY"
  file_warnings:
    level: hold
    about: batch
    new: true
    means: Release 0.2 landed a file with a warning, such as a line that may be a total.
    cure: ["To have it read anew: rowledger load ENTITY FILE --again --replaces BATCH", *accept]
  older_batches:
    level: review
    about: batch
    means: A batch would be held by today's checks, but a close of an earlier release has seen it. It also has lines of open days.
    cure: [*withdraw, *accept]
  next_page:
    level: review
    about: batch
    by: load
    answers: complete
    means: The last page that was loaded points to a next one.
    cure: ["Fetch the other pages, and load them too."]
  guessed_encoding:
    level: review
    about: batch
    by: load
    means: A file is not Unicode, and the contract does not give the `encoding` that it was read by.
    cure:
      - "If those words are right, give the contract that `encoding`."
      - "If not, give it the right one, and load the file with --again --replaces BATCH"
  removal_waits:
    level: review
    about: batch
    means: A full extract has an open line whose key cannot be read, and so removes nothing.
    cure: ["Repair or waive that line. To see it: rowledger explain ENTITY ID"]
  repeated_batch:
    level: note
    about: batch
    answers: complete
    means: A batch repeats all of an earlier one, so its lines count only once.
    cure: ["If another file was meant: rowledger load ENTITY FILE --replaces BATCH"]
  file_reading:
    level: note
    about: batch
    by: load
    means: The loader chose a sheet or one of two headers, found parents with no records under them, or cannot tell whether a page is missing.
    cure: ["If that is not what you meant, load it with the right flag and --again --replaces BATCH"]
  new_column:
    level: note
    about: batch
    means: A file brings a column that the contract does not list. It stays in Bronze.
    cure: ["To use it, add it to the contract."]
  unfed_column:
    level: note
    about: batch
    means: A file lacks a column that the contract lists.
    cure: ["If the column has another header there, add that under its `aliases`."]

  source_changed:
    level: hold
    about: source
    means: A row of `from` has changed since it was copied into Bronze.
    cure:
      - "To take the new value: rowledger repair ENTITY ID COLUMN=VALUE --note WHY"
      - "To keep the old one: rowledger accept ENTITY --batch BATCH --note WHY"
      - "For a table that is updated in place, give the contract a key and `full_extract`."
  source_gone:
    level: hold
    about: source
    means: An accepted row is no longer in `from`. With no `raw_row_id`, a changed row looks the same way.
    cure:
      - "If it is to count no more: rowledger withdraw ENTITY ID --note WHY"
      - "If it still counts: rowledger accept ENTITY --batch BATCH --note WHY"
      - "If the source drops old rows, add `allow: [source_gone]` to the contract."
  scope_gone:
    level: review
    about: values
    means: A table that is a full extract has no row left for a value of `within`, such as a plant, so that plant's old rows still count.
    cure: ["If the table is the whole list, take `within` out of the contract."]

  reports_have_values:
    level: review
    about: values
    means: Accepted records have no value for a measure, a change, or a column of a grain or an account.
    cure:
      - "Repair them, or make the column required."
      - "If it may be empty, add `allow: [reports_have_values]` to the contract."
  lookups_held:
    level: review
    about: values
    means: An entity that is looked up has a line in open quarantine, and accepted records may be wrong without it.
    cure: ["Repair, accept or waive that line. To see it: rowledger explain PARENT ID"]
  sources_held:
    level: review
    about: values
    means: An entity that this one reads, through your own models or for its stated balances, has lines in open quarantine.
    cure: ["Repair, accept or waive those lines. To see them: rowledger quarantine PARENT"]
  look_alikes:
    level: review
    about: values
    by: command
    means: Values of a key or a grain differ only by case, spacing, punctuation, leading zeros or how a letter is encoded.
    cure:
      - "If they mean the same, repair the lines with the odd spelling, or load a mended file with `--replaces`."
      - "Or add `GRAIN_upper: upper(GRAIN)` under `derived`, and group by GRAIN_upper in the place of GRAIN."
      - "If they really differ, add `allow: [look_alikes]` to the contract."
  ambiguous_values:
    level: note
    about: values
    means: Values read two ways, and are quarantined.
    cure: ["Set `date_order` or `decimal_mark` in the contract, or repair the values."]

  source_balance:
    level: review
    about: completeness
    answers: complete
    means: What arrived differs from the source's control totals.
    cure:
      - "Load what is missing, withdraw what the source does not count, or mend the totals."
      - "A waived line with no business day counts in no period until its day is repaired."
  balance_breaks:
    level: review
    about: completeness
    each: balance
    answers: complete
    previewed: true
    means: A stated balance is not the one before it plus the changes since.
    cure:
      - "Load what is missing, or repair or withdraw what is wrong. To list all breaks: rowledger breaks BALANCE"
      - "If the difference is real: rowledger waive SIDE ID --balance BALANCE --note WHY"
  booked_later:
    level: review
    about: completeness
    each: balance
    previewed: true
    means: An open period is published with another closing balance than its records give, because an adjustment was booked in a later period.
    cure: ["To have it in its own period, sign the adjusted days anew: rowledger close ENTITY FROM TO --restate --note WHY"]
  totals_unusable:
    level: review
    about: completeness
    means: The control totals cannot be compared.
    cure: ["Mend the totals or the contract, and build again."]
  totals_missing:
    level: review
    about: completeness
    means: A file of control totals that a build has seen has gone from the landing folder.
    cure: ["Restore it from a backup, or load the totals again: rowledger load ENTITY FILE --totals --replaces BATCH"]
  expected_periods:
    level: review
    about: completeness
    answers: complete
    means: A day, weekday, week or month of `expect_every` has no delivery.
    cure: ["Load its file. If nothing happened then, close with --allow-gaps."]
  feed_overdue:
    level: review
    about: completeness
    answers: complete
    means: The next day, week or month of `expect_every` is over, and so are its `late_days`, but nothing has come for it.
    cure: ["Load what is due. If nothing more will come, set `close.ended` in the contract."]

  replacement_missing:
    level: review
    about: decisions
    means: A file was to be replaced, and still counts, since the new one never landed or has gone.
    cure: ["Load the new file again: rowledger load ENTITY FILE --replaces BATCH"]
  decided_elsewhere:
    level: note
    about: decisions
    means: Decisions or a close rest on a batch, a source row or an entity that this target does not have, and have no effect here.
    cure: ["If that is not meant, restore the landed file, the row or the contract."]
  decisions_not_carried:
    level: note
    about: decisions
    by: load
    means: A replacement changes a line that was waived, accepted or withdrawn. It is routed as the new file gives it.
    cure: ["Where the decision still applies, make it again on the new line."]

  match_balance:
    level: hold
    about: match
    means: A record of a match has no row or two, a pair breaks its terms, or the differences do not add up to the gap.
    cure: ["The match was changed outside dbt. Make it again: dbt build"]
  closed_pairs_unchanged:
    level: hold
    about: match
    means: A record of a pair that a close signed has another amount, or is no longer accepted.
    cure:
      - "Undo the cause, or book the change in an open period: rowledger adjust SIDE --into PERIOD --note WHY"
      - "Or reopen the days, or sign them anew: rowledger close SIDE FROM TO --restate --note WHY"
  match_decisions:
    level: review
    about: match
    means: A decision on a match has lapsed, or a pair that an earlier release's close kept has changed.
    cure: ["Decide again or undo it. For a closed day, restate it."]

  landed_file_altered:
    level: note
    about: landing
    means: A landed file was altered after Bronze took it. Bronze holds it as it came.
    cure: &restore ["Restore the file from a backup."]
  landed_file_missing:
    level: note
    about: landing
    means: A landed file has gone since Bronze took it. Bronze still holds its lines.
    cure: *restore
  other_targets:
    level: note
    about: landing
    always: true
    beside: true
    means: Batches that were loaded for another target are left out.
    cure: ["To take them here, name that target in the variable rowledger_landing_of."]
  no_landing:
    level: note
    about: landing
    always: true
    means: The target is Databricks and no volume is set, so no file is taken.
    cure: ["Set the variable rowledger_landing, or DBT_ROWLEDGER_LANDING, to `/Volumes/<catalog>/<schema>/<volume>`."]

  built_whole:
    level: hold
    about: build
    means: A model or a test of the entity failed or was skipped before the gate.
    cure: &see_dbt ["Cure what dbt reports for them, and build again."]
  after_publishing:
    level: note
    about: build
    means: A snapshot or a test failed after a report had passed the gate.
    cure: *see_dbt
  nothing_waiting:
    level: review
    about: build
    beside: true
    means: A selection left out batches, source rows or a report. The build says so beside its verdict.
    cure: &build ["Run: dbt build"]

  awaiting_approval:
    level: review
    about: pending
    means: A decision waits for a second person.
    cure: ["An approver runs: rowledger approve ENTITY --by NAME"]
  not_synced:
    level: review
    about: pending
    by: status
    means: The contract has no models yet.
    cure: ["Run: rowledger sync && dbt build"]
  never_built:
    level: review
    about: pending
    by: status
    means: No build has reached a verdict yet.
    cure: *build
  batches_landed:
    level: review
    about: pending
    by: status
    means: Landed batches are not in Bronze.
    cure: *build
  source_ahead:
    level: review
    about: pending
    by: status
    means: The relation under `from` has rows that are not in Bronze. A seed counts once dbt has loaded it.
    cure: *build
  decisions_recorded:
    level: review
    about: pending
    by: status
    means: The decisions file differs from the one in the warehouse.
    cure: *build
  contract_changed:
    level: review
    about: pending
    by: status
    means: The contract has changed, and the tables are behind it.
    cure: *build
  tables_behind:
    level: review
    about: pending
    by: status
    means: The tables have fallen behind Bronze or the decisions since the last verdict.
    cure: *build
  no_verdict:
    level: review
    about: pending
    by: status
    means: A later build changed its tables and reached no verdict.
    cure: *build
  parents_stale:
    level: review
    about: pending
    by: status
    means: An entity that this one reads is out of date.
    cure: *build
{% endset %}
{% do return(catalogue) %}
{% endmacro %}


{# The catalogue, with what each finding's kind says added to its entry. It is parsed once for each invocation. #}
{% macro _catalogue() %}
    {% set kept = rowledger._invocation_cache('catalogue') %}
    {% if 'findings' not in kept %}
        {% set parsed, entries = fromyaml(rowledger._catalogue_text()), {} %}
        {% for name, entry in parsed.findings.items() %}
            {% do entries.update({name: dict(parsed.kinds[entry.about], **entry)}) %}
        {% endfor %}
        {% do kept.update({'placeholders': parsed.placeholders, 'findings': entries}) %}
    {% endif %}
    {% do return(kept) %}
{% endmacro %}


{# The entry of a finding, by a name such as one_unit or grain_balance:daily. #}
{% macro _entry(name) %}
    {% do return(rowledger._catalogue().findings[name.partition(':')[0]]) %}
{% endmacro %}
