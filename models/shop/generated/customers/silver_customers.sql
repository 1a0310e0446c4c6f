{{ rowledger.silver('customers') }} {#- Written by rowledger sync: edit the contract, not this file. #}
