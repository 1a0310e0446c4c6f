{{ rowledger.bronze('receipts', reads=[ref('receipt_deliveries')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
