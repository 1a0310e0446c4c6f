select
    'load' as kind,
    note_id as document_id,
    business_day as booked_on,
    cost as amount
from {{ ref('silver_purchases') }}
union all
select
    'invoice' as kind,
    invoice_id as document_id,
    business_day as booked_on,
    -amount as amount
from {{ ref('silver_invoices') }}
