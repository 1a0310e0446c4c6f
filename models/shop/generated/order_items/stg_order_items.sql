{{ rowledger.staging('order_items', reads=[ref('bronze_orders'), ref('bronze_products')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
