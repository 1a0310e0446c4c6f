# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_vendors
    description: One vendor. The list is kept in place, and one that is taken off it leaves Silver.
    config:
      meta:
        rowledger:
          from: ref('vendor_list')
          key: [vendor_id]
          full_extract: true
          columns:
            vendor_id: {type: text, description: The vendor's number.}
            name: {type: text, required: true, description: Its name on invoices.}
