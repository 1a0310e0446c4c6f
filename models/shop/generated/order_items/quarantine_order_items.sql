{{ rowledger.quarantine('order_items') }} {#- Written by rowledger sync: edit the contract, not this file. #}
