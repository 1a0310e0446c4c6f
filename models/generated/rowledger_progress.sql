{{ rowledger.record_table('rowledger_progress') }} {#- Written by rowledger sync: edit the contract, not this file. #}
