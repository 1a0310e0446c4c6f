{{ rowledger.valid_half('orders') }} {#- Written by rowledger sync: edit the contract, not this file. #}
