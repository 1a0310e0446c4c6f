seeds:
  - name: receipt_deliveries
    description: One row is a delivery from the scale house of plant P1. There are twelve, in two batches.
    config:
      column_types:
        raw_row_id: string
        _batch_id: string
        _line: string
        _arrived_at: string
        plant_id: string
        receipt_id: string
        received_at: string
        net_weight_kg: string
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: _batch_id, description: The export that it came in.}
      - {name: _line, description: Its place in that export.}
      - {name: _arrived_at, description: When the export arrived.}
      - {name: plant_id, description: The plant.}
      - {name: receipt_id, description: The number on the receipt. b09 has none.}
      - {name: received_at, description: "When the load was weighed. b04 came at 23:55 on the 27th, which is the 28th in UTC."}
      - {name: net_weight_kg, description: The weight of the load. b10's is not positive.}
