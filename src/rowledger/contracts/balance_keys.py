"""The keys of one balance, and all that can be checked with no other contract."""

from typing import Annotated, Any

from pydantic import Field

from rowledger.contracts.fields import ColumnNames, ExactAmount, Section, Sql, Text, without_empty
from rowledger.contracts.mistakes import Mistake

FIGURES = ("opening", "increase", "decrease", "difference", "closing")


class Stated(Section):
    entity: Annotated[
        Text | None, Field(alias="in", description="Another entity that states them, with the same `by` columns.")
    ] = None
    opening: Annotated[Sql | None, Field(description="SQL for the balance before a record's change.")] = None
    closing: Annotated[Sql | None, Field(description="SQL for the balance after it.")] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not (given := without_empty(written)).keys() & {"opening", "closing"}:
            raise Mistake("name the column with the `opening` or the `closing` balance, as in {closing: counted_kg}.")
        return given


class Balance(Section):
    by: Annotated[ColumnNames, Field(description="The columns that make an account.")] = []
    change: Annotated[Sql, Field(description="SQL for what a record adds to its account. NULL changes nothing.")]
    stated: Annotated[Stated | None, Field(description="The balances that the source states.")] = None
    order_by: Annotated[ColumnNames, Field(description="The order of the records within a business day.")] = []
    tolerance: Annotated[ExactAmount, Field(description="The greatest difference that is no break.")] = 0
    description: Text | None = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if "change" not in (given := without_empty(written)):
            raise Mistake("`change` is missing. Write it as in {by: [account], change: amount}.")
        return given
