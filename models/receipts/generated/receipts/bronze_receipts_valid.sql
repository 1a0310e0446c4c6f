{{ rowledger.valid_half('receipts') }} {#- Written by rowledger sync: edit the contract, not this file. #}
