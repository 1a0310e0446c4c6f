{{ rowledger.bronze('orders', reads=[ref('shop_orders')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
