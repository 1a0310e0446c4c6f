"""Rewritten SQL gives what its author's would, wherever that gives a number."""

import math
import random
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import duckdb
import pytest

from rowledger.contracts.sql.arithmetic import Rewriter
from rowledger.contracts.sql.names import Names
from rowledger.contracts.sql.tokens import tokens_of

VALUES = [None, 0, 1, -3, 7, 2**62]
SHAPES = [
    *("{} + {}", "{}-{}", "{} * {}", "{} / {}", "{} % {}", "({})", "- {}", "abs({})", "coalesce({}, {})"),
    *("case when {} > 0 then {} else {} end", "case {} when 1 then {} end", "if({} = 0 or {} < 3, {}, 2)"),
    *("cast({} as bigint)", "case when {} between {} and 9 then 1 else 0 end"),
]


def rewritten(sql, engine="duckdb", **options):
    return Rewriter(engine, **options).rewrite(Names(["a", "b", "day"]).resolve(tokens_of(sql)))


def drawn(dice, depth):
    if not depth:
        return dice.choice(["a", "b", "a", "b", "2"])
    return dice.choice(SHAPES).format(*(drawn(dice, dice.randrange(depth)) for _ in range(3))).replace("--", "- -")


def test_a_rewritten_expression_never_raises_and_gives_the_same_number_or_says_that_it_failed():
    dice, warehouse, failures = random.Random(1), duckdb.connect(), 0
    warehouse.execute("create table t as select * from unnest($1::bigint[]) x(a), unnest($1::bigint[]) y(b)", [VALUES])
    for sql in (drawn(dice, 3) for _ in range(150)):
        piece = rewritten(sql)
        for plain, value, failed in warehouse.sql(
            f"select try({sql}), {piece.sql}, {piece.fails or 'false'} from t"
        ).fetchall():
            failures += bool(failed)
            assert value is None or math.isfinite(value), sql
            assert failed or value == plain or plain is None or not math.isfinite(plain), sql
            assert failed or value is not None or plain is None, sql
    assert failures > 50


@pytest.mark.parametrize(
    ("sql", "on_spark"),
    [
        ("a - b * -2 >= 1e-3", "try_subtract(a, try_multiply(b, -2)) >= 1e-3"),
        ("day + interval -3 day", "try_add(day, interval -3 day)"),
        ("extract(day from day) / 2", "try_divide(extract(day from day), 2)"),
        ("a is not distinct from b + 1", "a is not distinct from try_add(b, 1)"),
        ("round(a, 1 + 1)", "round(a, 1 + 1)"),
        ("transform(array(a), x -> x + 1)[0]", "transform(array(a), x -> x + 1)[0]"),
    ],
)
def test_operators_become_the_functions_that_give_null_on_spark(sql, on_spark):
    assert rewritten(sql, "databricks").sql == on_spark


def test_an_aggregate_is_left_outside_try():
    sql = "sum(a * b) filter (where b > 0) / count(*)"
    assert rewritten(sql, of_rows=False).sql == "sum(try(a * b)) filter (where b > 0) / nullif(count(*), 0)"


@pytest.mark.parametrize(
    ("sql", "rounding"),
    [
        ("round(a / 1000 * b, 2)", ROUND_HALF_UP),
        ("round(coalesce(a * b / 1000, 0), 2)", ROUND_HALF_UP),
        ("cast(a * (b / 1000) as decimal(18, 2))", ROUND_HALF_UP),
        ("(a / 1000 * b)::decimal(18, 2)", ROUND_HALF_UP),
        ("round_even(case when a <> 0 then a / 1000 else 0 end * b, 2)", ROUND_HALF_EVEN),
        ("floor(a / 1000 * b * 100) / 100", ROUND_FLOOR),
        ("ceil(a / 1000 * b * 100) / 100", ROUND_CEILING),
    ],
)
def test_a_quotient_is_rounded_to_the_cent_that_exact_arithmetic_gives(sql, rounding):
    table = "(select a * 5 as a, cast(b * 0.5 as decimal(9, 2)) as b from range(-300, 300) x(a), range(1, 20) y(b))"
    rows = duckdb.sql(f"select a, b, {sql}, {rewritten(sql).sql} from {table}").fetchall()
    exact = [(a * b / 1000).quantize(Decimal("0.01"), rounding) for a, b, _, _ in rows]
    assert [Decimal(str(row[3])) for row in rows] == exact
    assert [Decimal(str(row[2])) for row in rows] != exact
    assert type(rows[0][2]) is type(rows[0][3])


def test_rounding_is_left_alone_where_the_engine_is_exact():
    assert rewritten("round(cast(a as decimal(9, 2)), 1)").sql == "round(try_cast(a as decimal(9, 2)), 1)"
    assert rewritten("round(a / 2.5, 1)", "databricks").sql == "round(try_divide(a, 2.5), 1)"
