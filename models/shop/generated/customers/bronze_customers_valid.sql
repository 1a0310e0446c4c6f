{{ rowledger.valid_half('customers') }} {#- Written by rowledger sync: edit the contract, not this file. #}
