{{ rowledger.quarantine('receipts') }} {#- Written by rowledger sync: edit the contract, not this file. #}
