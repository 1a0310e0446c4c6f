{{ rowledger.silver('products') }} {#- Written by rowledger sync: edit the contract, not this file. #}
