{{ rowledger.ledger('customers') }} {#- Written by rowledger sync: edit the contract, not this file. #}
