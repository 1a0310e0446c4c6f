{{ rowledger.bronze('products', reads=[ref('shop_products')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
