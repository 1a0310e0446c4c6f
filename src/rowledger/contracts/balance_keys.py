"""The keys of one balance, and all that can be checked with no other contract."""

from typing import Annotated, Any

from pydantic import Field

from rowledger.contracts.fields import ColumnNames, ExactAmount, Section, Sql, Text, without_empty
from rowledger.contracts.mistakes import Mistake

FIGURES = ("opening", "increase", "decrease", "difference", "closing")


class Stated(Section):
    entity: Annotated[
        Text | None,
        Field(
            alias="in", description="Another entity that states them, with a business day and the same `by` columns."
        ),
    ] = None
    opening: Annotated[
        Sql | None,
        Field(
            description="SQL for the balance just before a record's change or, in another entity, at the start of its "
            "day."
        ),
    ] = None
    closing: Annotated[
        Sql | None,
        Field(
            description="SQL for the balance just after the change, or at the end of the day. An empty value states "
            "nothing."
        ),
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not (given := without_empty(written)).keys() & {"opening", "closing"}:
            raise Mistake("name the column with the `opening` or the `closing` balance, as in {closing: counted_kg}.")
        return given


class Balance(Section):
    by: Annotated[
        ColumnNames, Field(description="The columns that make an account. Leave it out if there is only one.")
    ] = []
    change: Annotated[Sql, Field(description="SQL for what a record adds to its account. NULL changes nothing.")]
    stated: Annotated[Stated | None, Field(description="The balances that the source states.")] = None
    order_by: Annotated[
        ColumnNames, Field(description="The columns that order the records of one day. Empty values come last.")
    ] = []
    tolerance: Annotated[ExactAmount, Field(description="The greatest difference that is no break.")] = 0
    description: Annotated[Text | None, Field(description="What the balance is of.")] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if "change" not in (given := without_empty(written)):
            raise Mistake("`change` is missing. Write it as in {by: [account], change: amount}.")
        return given
