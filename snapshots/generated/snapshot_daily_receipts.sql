{% snapshot snapshot_daily_receipts %}{{ rowledger.snapshot_published('receipts', 'daily_receipts') }}{% endsnapshot %} {#- Written by rowledger sync: edit the contract, not this file. #}
