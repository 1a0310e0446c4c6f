{{ rowledger.ledger('orders') }} {#- Written by rowledger sync: edit the contract, not this file. #}
