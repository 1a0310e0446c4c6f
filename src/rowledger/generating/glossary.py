"""What each relation and each of rowledger's own columns means, for `dbt docs`."""

from rowledger.decisions import seed

ROWS = {
    "bronze_{}": "One row is a delivery of {}, as text, as it came. Nothing changes or removes it.",
    "bronze_{}_valid": "One row is a delivery of {} that passes every structural rule. Silver reads only these.",
    "bronze_{}_quarantine": "One row is a delivery of {} that fails a structural rule.",
    "silver_{}": "One row is an accepted record of {}.",
    "quarantine_{}": "One row is a delivery of {} that was set aside, with its values as they came.",
    "excluded_{}": "One row is a delivery of {} that was skipped on purpose.",
    "history_{}": "One row is a version of a key of {}, with the time in which it stood.",
    "adjustments_{}": "One row is a record of {} that changed after its close, and was booked in an open period.",
    "ledger_{}": "One row is an attempt: one recorded outcome of a delivery of {}. Rows are only ever added.",
}

ADJUSTMENT = {
    "_change": "added, changed or removed.",
    "_adjusts": "The closed period that the record is of.",
    "_booked_on": "The day on which the difference is published.",
    "_decided_by": "Who booked it.",
    "_decided_note": "Why.",
    "_seal": "The digest of the adjustment's seal.",
}

MATCH_ROWS = "One row is an accepted record of {} or of {}, with its one status."
MATCH = {
    "_side": "own for the entity whose contract has the match, and theirs for the other.",
    "raw_row_id": "The record's delivery.",
    "business_day": "The day that the record counts on, if its entity has one.",
    "_amount": "Its amount, as an exact decimal.",
    "_status": "agreed, within_tolerance or differs if it is paired; else ambiguous, counterpart_held or unmatched.",
    "_pass": "The pass that paired it, or manual.",
    "_match_id": "What the records of a pair share: the first id on its own side.",
    "_difference": "Of its pair: the own amounts less theirs, where no amount counts as 0.",
    "_decision": "pair or unpair if a person overruled the passes, and keep if a close holds its pair.",
    "_settled": "Of an open item: waived, or carried forward by a close.",
}
MATCH_SUMMARY = {name: MATCH[name] for name in ("business_day", "_side", "_status")} | {
    "records": "How many records these are.",
    "amount": "The sum of their amounts.",
    "records_without_amount": "How many of them have none.",
    "_run_id": "The build that wrote this row.",
}
RECONCILIATION_ROWS = "One row is a record of match_{} that was not settled at the end of a period."
RECONCILIATION = {
    "business_period": "The period at whose end it stood open.",
    **{name: MATCH[name] for name in ("_side", "raw_row_id", "business_day", "_amount")},
    "_age_days": "The days from its business day to the period's last day.",
    "_status": "in_transit if a record of its pair has a later period, else its status in the match.",
    "_settled": MATCH["_settled"],
}

BALANCE_ROWS = {
    "rowledger_stated_{}": "One row is a stated balance of {}: an account's first or last, or one that differs.",
    "balance_{}": "One row is an account of {} in a period, as it is known now.",
    "breaks_{}": "One row is a stated balance of {} that the changes miss by more than the tolerance.",
    "published_{}": "balance_{} as of the last PASS, with closed periods as signed, and with its adjustments.",
}
BALANCE = {
    "business_period": "The period.",
    "opening": "The closing of the period before, or what the account starts with.",
    "increase": "The sum of the changes above 0.",
    "decrease": "The sum of the changes below 0, without its sign.",
    "difference": "By how much stated balances differed from what the changes gave, within the tolerance too.",
    "closing": "opening + increase - decrease + difference.",
}
_STATED = {
    "business_day": "The day of the stated balance.",
    "raw_row_id": "The delivery that states it.",
    "expected": "The stated balance before it, plus the changes since.",
    "stated": "The balance that it states.",
    "difference": "stated less expected.",
    "_kind": "opening or closing.",
    "_since": "The day of the stated balance before it.",
}
STATED = _STATED | {
    "_start": "On an account's first row: its balance before any change.",
    "_is_last": "Whether it is the last that its account states.",
    "_total": "The sum of the account's changes up to it.",
    "_opens_day": "Whether it is the balance at the start of its day.",
    "_ends_day": "Whether it is the balance at the end of its day.",
    "_first_day": "The first day on which a missing line could lie.",
}
BREAKS = _STATED | {
    "_settled": "waived, or acknowledged by the close of its day. NULL while it is open.",
    "_decided_by": "Who waived it.",
    "_decided_note": "Why.",
}

COLUMNS = {
    "raw_row_id": "The id of the delivery.",
    "business_day": "The day that the record counts on, in the contract's time zone.",
    "business_period": "The name of the period that its business day lies in.",
    "_batch_id": "The batch that the delivery came in.",
    "_source_file": "The name of the file or relation that it came from.",
    "_line": "Where it starts in the file, from 1.",
    "_arrived_at": "When its batch arrived.",
    "_intake": "The number of the write to Bronze that took it in.",
    "_place": "2, 3, … for further deliveries that start on the same line.",
    "_raw_text": "The text of a line that could not be read as a record.",
    "_line_kind": "Set on a line that is no record, or that may be incomplete, such as total_line or short_line.",
    "_content_id": "A hash of the source file's bytes.",
    "_decimal_mark": "What the file shows of its decimal mark.",
    "_date_order": "What the file shows of its date order.",
    "_native": "The columns that held typed numbers in the source.",
    "_batch_notes": "On a batch's first row: what the loader counted and detected, as JSON.",
    "_format": "The version of the stored format.",
    "_key_hash": "A hash of the record's identity, to find its other deliveries.",
    "_revision": "The write that last changed this row.",
    "_dq_valid": "Whether it passes every structural rule.",
    "_dq_failed_rules": "Every rule that it fails, in the contract's order.",
    "_dq_warnings": "The warnings that it meets, and the rules that it was accepted in spite of.",
    "_decision": "The standing decision on it, if any.",
    "_decided_reason": "The reasons that held it when it was decided.",
    "_decided_by": "Who decided.",
    "_decided_note": "Why.",
    "_decided_at": "When it was decided.",
    "_contends": "Whether it takes part in the dedup of its key.",
    "_deletes": "Whether it meets delete_when.",
    "_late": "Whether its day was closed before its batch was seen.",
    "_parents_hash": "A hash of what its references and lookups gave.",
    "_copy": "Which copy of its line it is within its batch.",
    "_outcome": "accepted, quarantined or excluded.",
    "_reason": "Why it was quarantined or excluded.",
    "_related_raw_row_id": "The delivery that it repeats, yields to or conflicts with.",
    "_rerouted": "Whether this row was changed after it was first written.",
    "_row_hash": "A hash of this row, which the gate recomputes.",
    "_owner": "Who is to fix it.",
    "_due_at": "By when.",
    "_keep_until": "The date on record until which it is to be kept. Nothing is deleted.",
    "_status": "open, waived, or replaced by a later delivery.",
    "_replaced": "Whether it is quarantined, and a later delivery has overtaken it.",
    "_may_change": "Whether a later extract can change it: a standing version, or quarantined and not replaced.",
    "_is_version": "Whether it began a version of its key.",
    "_is_first": "Whether it stands for its key in its extract.",
    "_ended_by": "The extract that changed or removed this version.",
    "_ended_at": "When that extract arrived.",
    "_open_since": "When the first of its key's unbroken run of quarantined deliveries arrived.",
    "_valid_from": "When this version began: its sequence, or its arrival.",
    "_valid_to": "When it was changed, deleted or removed; NULL while it stands.",
    "_attempt": "1, 2, … for each delivery.",
    "_previous_attempt": "The attempt that this one follows.",
    "_previous_outcome": "The outcome of that attempt.",
    "_previous_reason": "The reason of that attempt.",
    "_run_id": "The build that wrote this row.",
    "_recorded_at": "When that build began.",
    "_period_status": "closed if every calendar day that could feed the line is, else open.",
    "_line_id": "A digest of the line's grain.",
    "_figures": "A digest of the line's measures and period status.",
    "dbt_scd_id": "The id of this version.",
    "dbt_updated_at": "When this version was taken.",
    "dbt_valid_from": "When this version was first published.",
    "dbt_valid_to": "When it was replaced; NULL while it stands.",
}

_ORIGIN = ["_batch_id", "_source_file", "_line", "_arrived_at"]
_DECISION = ["_decision", "_decided_by", "_decided_note", "_decided_at"]
BRONZE = [*_ORIGIN, "_intake", "_place", "_raw_text", "_content_id", "_decimal_mark", "_date_order", "_native"]
BRONZE += ["_batch_notes", "_format"]
STAGED = [*_ORIGIN, "_dq_valid", "_dq_failed_rules", "_dq_warnings", "_outcome", "_reason", "_related_raw_row_id"]
STAGED += [*_DECISION, "_decided_reason", "_key_hash", "_revision", "_contends", "_deletes", "_late", "_parents_hash"]
STAGED += ["_rerouted", "_row_hash"]
OF_EXTRACTS = ["_may_change", "_is_version", "_is_first", "_ended_by", "_ended_at", "_open_since"]
EXCLUDED = ["_reason", "_related_raw_row_id", *_ORIGIN]
QUARANTINE = [*EXCLUDED, "_dq_failed_rules", "_raw_text", "_owner", "_due_at", "_keep_until", "_status"]
LEDGER = ["_attempt", "_outcome", "_reason", "_related_raw_row_id", "_previous_attempt", "_previous_outcome"]
LEDGER += ["_previous_reason", *_DECISION, "_run_id", "_recorded_at", "_format"]
PUBLISHED = ["_run_id", "_period_status"]
SNAPSHOT = [*PUBLISHED, "_line_id", "_figures", "dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"]

_ENTITY = {"entity": "The entity."}
_RUN = {"run_id": "The build: dbt's invocation id."}
SHARED = {
    "rowledger_runs": (
        "One row is one entity in one build.",
        {
            **_ENTITY,
            **_RUN,
            "verdict": "PASS or HOLD.",
            "deliveries": "The rows of Bronze.",
            "accepted": "The rows of Silver.",
            "quarantined": "The rows of quarantine.",
            "excluded": "The excluded rows.",
            "held_by": "The failed checks, separated by spaces.",
            "batches": "The ids of the batches in Bronze, as a JSON array.",
            "batch_count": "How many they are.",
            "cutoff": "The variable rowledger_cutoff, or else when the build began.",
            "time_zone": "The contract's time zone.",
            "contract_hash": "An MD5 of the contract.",
            "table_versions": "Each table's version, as a JSON object.",
            "started_at": "When the build began.",
            "finished_at": "When the verdict was reached.",
            "rowledger_version": "The version of the dbt package.",
        },
    ),
    "rowledger_checks": (
        "One row is one finding of one entity in one build, or a check that found nothing.",
        {
            **_ENTITY,
            **_RUN,
            "check_name": "The finding's name.",
            "severity": "error if a failure makes the verdict HOLD, else warn.",
            "failing_rows": "How many rows fail it.",
            "first_rows": "Up to twenty of them, as a JSON array.",
            "cure": "What to do, if it failed.",
            "checked_at": "When the verdict was reached.",
            "level": "hold, review or note.",
            "message": "What was found, in words.",
        },
    ),
    "rowledger_batches": (
        "One row is a batch, an empty one too.",
        {
            **_ENTITY,
            "batch_id": "The batch.",
            "source_file": "The name of the file or relation that it came from.",
            "checksum": "The MD5 of its landed file. NULL for a batch that was copied from a relation.",
            "arrived_at": "When it arrived.",
            "deliveries": "How many deliveries it has. For a file, as rowledger load counted them.",
        },
    ),
    "rowledger_built_decisions": (
        "One row is a decision that has had effect in this target, so that it is missed if it goes from the file.",
        {**seed.COLUMNS, "run_id": "The build that first took it.", "_format": "The version of the stored format."},
    ),
    "rowledger_seals": (
        "One row is a row of a seal: of what a close or an adjustment has signed. Rows are only ever added.",
        {
            **_ENTITY,
            "seal": "The seal's digest, as the decisions file has it.",
            "part": "head, or the table of the seal that the row is in, such as deliveries.",
            "place": "The row's number in that table.",
            "business_day": "The day that it is of, if any.",
            "cells": "Its signed values, with tabs between them. The head names the columns.",
            "other_cells": "Its other values.",
            "_format": "The version of the stored format.",
        },
    ),
    "rowledger_rule_failures": (
        "One row is a rule in a batch. A delivery may fail several rules, so these do not add up to the quarantine.",
        {
            **_ENTITY,
            "batch_id": "The batch.",
            "arrived_at": "When it arrived.",
            "rule_name": "The rule.",
            "severity": "error for a rule that quarantines, warn for a warning.",
            "failing_rows": "How many of the batch's deliveries fail it.",
        },
    ),
    "rowledger_progress": (
        "One row is a step of one table's progress, from which the next build knows what is left to do.",
        {
            "subject": "The table, or 'lease'.",
            "step": "1, 2, … for each table.",
            "state": "How far it has come, as JSON.",
            **_RUN,
            "written_at": "When the row was written.",
            "format": "The version of the stored format.",
        },
    ),
}
