{{ rowledger.record_table('rowledger_checks') }} {#- Written by rowledger sync: edit the contract, not this file. #}
