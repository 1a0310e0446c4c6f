{{ rowledger.bronze('order_items', reads=[ref('shop_order_items')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
