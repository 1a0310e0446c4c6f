{{ rowledger.bronze('customers', reads=[ref('shop_customers')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
