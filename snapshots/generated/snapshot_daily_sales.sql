{% snapshot snapshot_daily_sales %}{{ rowledger.snapshot_published('orders', 'daily_sales') }}{% endsnapshot %} {#- Written by rowledger sync: edit the contract, not this file. #}
