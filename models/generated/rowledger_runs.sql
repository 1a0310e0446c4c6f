{{ rowledger.record_table('rowledger_runs') }} {#- Written by rowledger sync: edit the contract, not this file. #}
