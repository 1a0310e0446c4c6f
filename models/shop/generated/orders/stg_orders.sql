{{ rowledger.staging('orders', reads=[ref('bronze_customers'), ref('silver_customers'), ref('silver_order_items')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
