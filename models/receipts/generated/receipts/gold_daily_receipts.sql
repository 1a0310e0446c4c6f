{{ rowledger.gold('receipts', 'daily_receipts') }} {#- Written by rowledger sync: edit the contract, not this file. #}
