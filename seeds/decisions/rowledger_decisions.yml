# Written by rowledger sync: edit the contracts, not this file.
seeds:
- name: rowledger_decisions
  description: 'One row is a decision: what a person ruled.'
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
  config:
    column_types: {entity: string, decision: string, raw_row_id: string, batch_id: string, business_day: string, reason: string, details: string, decided_by: string, decided_at: string, note: string, format: string}
    tags: [rowledger]
    post_hook: '{{ rowledger._expect_own_load() }}'
    meta:
      rowledger_version: 0.4.0
      rowledger_model_paths: [models]
      rowledger_checksum_when_empty: 90ad0227863f72c820b4217329178c31a48138c113d3180d1e939099c6be8247
