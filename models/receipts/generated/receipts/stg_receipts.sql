{{ rowledger.staging('receipts') }} {#- Written by rowledger sync: edit the contract, not this file. #}
