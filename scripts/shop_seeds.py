"""Write the seeds of the shop example, and print their right answer: python scripts/shop_seeds.py

A faultless shop is drawn first. Faults are then planted in it, and each notes the rules that it must fail, so the
answer comes from the planting and not from a second reading of the contracts.
"""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "seeds" / "shop"
SEED = 20251027
DAYS = [date(2025, 10, 27) + timedelta(days=n) for n in range(3)]
HIGHEST_DISCOUNT = {"standard": 5, "silver": 10, "gold": 20}
CUSTOMERS, PRODUCTS, ORDERS = 100, 60, 150


@dataclass
class Delivery:
    raw_row_id: str
    day: date
    values: dict[str, str]
    failed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def spoil(self, rule: str, **values: str) -> None:
        self.values.update(values)
        self.failed.append(rule)


class Shop:
    def __init__(self) -> None:
        self._random = random.Random(SEED)
        self.entities: dict[str, list[Delivery]] = {"customers": [], "products": [], "orders": [], "order_items": []}
        self._tiers: dict[str, str] = {}
        self._lines: dict[str, list[Delivery]] = {}
        self._draw_catalogue()
        for number in range(ORDERS):
            self._draw_order(f"O{1001 + number}", DAYS[number * len(DAYS) // ORDERS])
        self._plant_in_catalogue()
        self._plant_in_orders()

    def seeds(self) -> dict[str, str]:
        """Return the text of each seed by its file name. A day's deliveries arrive as one batch the night after."""
        files = {}
        for entity, deliveries in self.entities.items():
            text, lines = io.StringIO(), Counter[date]()
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(["raw_row_id", "_batch_id", "_line", "_arrived_at", *deliveries[0].values])
            for delivery in deliveries:
                lines[delivery.day] += 1
                origin = [f"shop-{delivery.day}", lines[delivery.day], f"{delivery.day + timedelta(days=1)}T02:00:00Z"]
                writer.writerow([delivery.raw_row_id, *origin, *delivery.values.values()])
            files[f"shop_{entity}.csv"] = text.getvalue()
        return files

    def accepted(self, entity: str) -> list[Delivery]:
        return [delivery for delivery in self.entities[entity] if not delivery.failed]

    def daily_sales(self) -> dict[tuple[date, str], tuple[int, Decimal]]:
        """Return the count and the total of the accepted orders, by day and tier."""
        lines: dict[tuple[date, str], tuple[int, Decimal]] = {}
        for order in self.accepted("orders"):
            grain = (order.day, self._tiers[order.values["customer_id"]])
            count, total = lines.get(grain, (0, Decimal()))
            lines[grain] = (count + 1, total + Decimal(order.values["order_total"]))
        return lines

    def _pick(self, count: int) -> int:
        """Of Python's generator only random() is promised to give the same numbers in every version."""
        return int(self._random.random() * count)

    def _add(self, entity: str, day: date, **values: str) -> Delivery:
        deliveries = self.entities[entity]
        deliveries.append(Delivery(f"{entity.split('_')[-1][0]}{len(deliveries) + 1:03}", day, values))
        return deliveries[-1]

    def _draw_catalogue(self) -> None:
        for number in range(1, CUSTOMERS + 1):
            name, tier = f"C{number:03}", list(HIGHEST_DISCOUNT)[self._pick(3)]
            self._tiers[name] = tier
            self._add("customers", DAYS[0], customer_id=name, email=f"{name.lower()}@example.com", tier=tier)
        for number in range(1, PRODUCTS + 1):
            price = Decimal(200 + self._pick(9800)).scaleb(-2)
            self._add("products", DAYS[0], product_id=f"P{number:02}", list_price=str(price))

    def _draw_order(self, order_id: str, day: date) -> None:
        """The last customer and the last product are never ordered: the catalogue's faults go there."""
        lines = self._lines[order_id] = []
        for number in range(1, 2 + self._pick(3)):
            product = self.entities["products"][self._pick(PRODUCTS - 1)].values
            ids = {"order_item_id": f"{order_id}-{number}", "order_id": order_id, "product_id": product["product_id"]}
            quantity = str(1 + self._pick(5))
            lines.append(self._add("order_items", day, **ids, quantity=quantity, unit_price=product["list_price"]))
        customer_id = f"C{1 + self._pick(CUSTOMERS - 1):03}"
        self._add(
            "orders",
            day,
            order_id=order_id,
            customer_id=customer_id,
            ordered_on=str(day),
            order_total=str(sum(int(line.values["quantity"]) * Decimal(line.values["unit_price"]) for line in lines)),
            discount_percent=str(self._pick(HIGHEST_DISCOUNT[self._tiers[customer_id]] + 1)),
            instalments=str([1, 1, 2, 3][self._pick(4)]),
        )

    def _plant_in_catalogue(self) -> None:
        customers = self.entities["customers"]
        customers[-1].spoil("missing_customer_id", customer_id="")
        self.entities["products"][-1].spoil("missing_list_price", list_price="")
        for customer in (customers[self._pick(49)], customers[49 + self._pick(49)]):
            customer.values["email"] = ""
            customer.warnings.append("has_email")

    def _plant_in_orders(self) -> None:
        untouched = list(self.entities["orders"])

        def order_of(day: int) -> Delivery:
            candidates = [order for order in untouched if order.day == DAYS[day]]
            order = candidates[self._pick(len(candidates))]
            untouched.remove(order)
            return order

        def line_of(order: Delivery, reason: str = "held_lines") -> Delivery:
            """An order waits for its quarantined line. If that names another order, it no longer adds up."""
            order.spoil(reason)
            return self._lines[order.values["order_id"]][0]

        for day in (0, 2):
            order_of(day).spoil("unknown_customer_id", customer_id=f"C90{day}")
            order = order_of(day)
            too_high = HIGHEST_DISCOUNT[self._tiers[order.values["customer_id"]]] + 1
            order.spoil("discount_within_tier", discount_percent=str(too_high))
            line_of(order_of(day), "total_matches_lines").spoil("unknown_order_id", order_id=f"O900{day}")
        order = order_of(1)
        order.spoil("total_matches_lines", order_total=str(Decimal(order.values["order_total"]) + Decimal("0.01")))
        for day in (1, 2, 2):
            line = line_of(order_of(day))
            line.spoil("price_not_negative", unit_price=f"-{line.values['unit_price']}")
        line_of(order_of(1)).spoil("unknown_product_id", product_id="P98")
        twice = line_of(order_of(2))
        twice.spoil("unknown_product_id", product_id="P99")
        twice.spoil("quantity_positive", quantity="0")


def main() -> None:
    shop = Shop()
    for name, text in shop.seeds().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="")
    for entity, deliveries in shop.entities.items():
        accepted = len(shop.accepted(entity))
        print(f"{entity}: {len(deliveries)} = {accepted} accepted + {len(deliveries) - accepted} quarantined")
        for delivery in deliveries:
            if delivery.failed:
                print(f"    {delivery.raw_row_id}  {', '.join(delivery.failed)}")


if __name__ == "__main__":
    main()
