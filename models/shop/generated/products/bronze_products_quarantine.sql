{{ rowledger.quarantine_half('products') }} {#- Written by rowledger sync: edit the contract, not this file. #}
