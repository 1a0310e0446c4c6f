{{ rowledger.rule_failures(reads=[ref('stg_receipts')]) }} {#- Written by rowledger sync: edit the contract, not this file. #}
