{{ rowledger.gold('orders', 'daily_sales') }} {#- Written by rowledger sync: edit the contract, not this file. #}
