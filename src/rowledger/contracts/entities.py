"""What the contracts of a project mean together: each one's SQL, its rules and the entities that it reads."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from rowledger.contracts.amounts import Amounts, Side
from rowledger.contracts.balances import balance_line, compile_balance
from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.contracts.contract import read_spec
from rowledger.contracts.files import NAME, WrittenContract
from rowledger.contracts.matches import compile_match
from rowledger.contracts.mistakes import Mistake, one_of, under
from rowledger.contracts.placeholders import PLACEHOLDER, call, jinja, placeholder
from rowledger.contracts.reasons import BUILT_IN_REASONS, EXTRACT_REASONS, SHARED_REASONS
from rowledger.contracts.rules import SIGNED, SIGNED_EARLIER, Rule, column_rules
from rowledger.contracts.sections import AsOf, RowExpressions
from rowledger.contracts.signing import Signing, signing
from rowledger.contracts.spec import RULE_SECTIONS, ContractSpec
from rowledger.contracts.sql import expressions
from rowledger.contracts.sql.expressions import Expression, NumberKind
from rowledger.contracts.sql.text import name as quoted
from rowledger.contracts.variables import Variables

Compiled = dict[str, Expression]


@dataclass(frozen=True)
class CompiledLookup:
    to: str
    by: dict[str, str]
    measures: Compiled
    offers: list[str]
    may_match_many: bool
    kinds: Mapping[str, NumberKind]
    required: bool | None
    as_of: dict[str, Any] | None
    """`at`, `from`, `until` and `through`, each as a name and a type or None, and `max_age_days`."""

    @property
    def own_columns(self) -> list[str]:
        return [*self.by, *([self.as_of["at"]["name"]] if self.as_of else [])]


class Entity:
    """One compiled contract. `project` has the spec of every contract, and `parents` the entities compiled so far."""

    def __init__(
        self,
        written: WrittenContract,
        given: dict[str, object],
        project: Mapping[str, ContractSpec],
        parents: Mapping[str, "Entity"],
    ) -> None:
        self.name, self.written, self.spec = written.entity, written, project[written.entity]
        self.given = given
        """The keys as they are written, with a placeholder for each variable."""
        self.has_history_view, self.has_adjustments_table = self.spec.has_history, bool(self.spec.business_day)
        """Sync turns each off where the project has a model of that name already."""
        self.reconciled = list(self.spec.matches)
        """The matches that get a view reconciliation_<name>, by the same rule."""
        self._project = project
        self._check_references()
        self.lookups = {name: self._lookup(name, parents) for name in self.spec.lookups}
        integers = (name for name, column in self.spec.columns.items() if column.type.name == "integer")
        self.kinds: dict[str, NumberKind] = {name: {"duckdb": "integer", "databricks": "integer"} for name in integers}
        for name, lookup in self.lookups.items():
            self.kinds |= {f"_{name}__{column}": kind for column, kind in lookup.kinds.items()}

        self._readable: dict[str, str | None] = dict(self.spec.column_types)
        self._readable |= {"_arrived_at": "timestamp", "_source_file": "text"}
        self.derived: Compiled = {name: _period(self.spec) for name in self.spec.period_column}
        self._readable |= dict.fromkeys(self.spec.period_column, "text")
        for name, sql in self.spec.derived.items():
            self.derived[name] = self._row_sql(sql, "derived", name)
            self._readable[name], self.kinds[name] = None, self.derived[name].kind
        self.exclude, self.rules, self.business_rules, self.warnings = (
            {name: self._row_sql(rule.sql, key, name) for name, rule in getattr(self.spec, key).items()}
            for key in RULE_SECTIONS
        )
        deletion = self.spec.delete_when
        self.delete_when = None if deletion is None else self._row_sql(deletion, "delete_when")

        self.measures = {name: self._report(name) for name in self.spec.reports}
        measures = [sql for report in self.measures.values() for sql in report.values()]
        self.amounts = Amounts(self.derived, self.kinds, measures)
        self.total_measures = self._control_totals()
        self.row_expressions = self._row_expressions()
        self.limits = self._limits()
        self.matches: dict[str, dict[str, Any]] = {}
        self.balances: dict[str, dict[str, Any]] = {}
        self.stated_balances: list[dict[str, Any]] = []
        """Those, of any entity, that its records state."""
        self.read_by_others: dict[str, list[str]] = {}
        self.signing = Signing([], [])
        self.needed_by_others: list[str] = []
        self.structural: list[Rule] = []
        self.reasons: list[str] = []

    @property
    def _side(self) -> Side:
        return Side(self.name, self.spec, self.amounts)

    def compile_matches(self, entities: Mapping[str, "Entity"]) -> None:
        """Call this once every entity is compiled, since the other side of a match may look this entity up."""
        for name, match in self.spec.matches.items():
            if not NAME.fullmatch(name):
                raise Mistake(f"name '{name}' in lower case letters, digits and '_'.", "matches", key=name)
            with under("matches", name, "with"):
                other = entities[one_of(match.other, entities, "entity")]
            with under("matches", name):
                self.matches[name] = compile_match(name, match, self._side, other._side)
            for entity, read in zip((self, other), self.matches[name]["reads"].values(), strict=True):
                entity.read_by_others[f"the match {name}"] = read

    def compile_balances(self, entities: Mapping[str, "Entity"]) -> None:
        for name, balance in self.spec.balances.items():
            if not NAME.fullmatch(name):
                raise Mistake(f"name '{name}' in lower case letters, digits and '_'.", "balances", key=name)
            if name in (*self.spec.reports, *self.matches):
                raise Mistake(f"a report or a match is called {name} too. Rename one.", "balances", key=name)
            with under("balances", name, "stated", "in"):
                stating = entities[one_of((balance.stated and balance.stated.entity) or self.name, entities, "entity")]
            with under("balances", name):
                self.balances[name] = compile_balance(name, balance, self._side, stating._side)
            stating.stated_balances += [self.balances[name]] * bool(balance.stated)
            for entity, read in self.balances[name]["reads"].items():
                entities[entity].read_by_others[f"the balance {name}"] = read

    @property
    def balance_line(self) -> dict[str, Any] | None:
        return balance_line(self.spec, self.stated_balances)

    def compile_rules(self) -> None:
        """Call this last: another entity's match may add an amount to this one, and so make a lookup required."""
        self.structural = self._structural_rules()
        self.reasons = self._reasons()
        reports = {name: self.read_by(name) for name in self.spec.reports}
        self.signing = signing(self.spec, self.sources_of, reports, self.read_by_others)

    def read_by(self, report: str) -> list[str]:
        measures = self.measures[report].values()
        return [*self.spec.reports[report].grain, *(column for sql in measures for column in sql.reads)]

    def waits_for(self, lookup: str) -> bool:
        """Whether a delivery is held while the row that this lookup would find is in quarantine."""
        return bool(self.lookups[lookup].required or self.reads_of(lookup))

    def amounts_needing(self, name: str) -> dict[str, str]:
        """The amounts that are NULL if this lookup finds no row. Empty if the contract sets `required` either way."""
        lookup = self.lookups[name]
        return self.amounts.needing(name, lookup.offers) if lookup.required is None else {}

    @property
    def _needed(self) -> list[str]:
        """The columns that an amount reads, and those that `exclude` and `delete_when` do."""
        deciding = filter(None, [*self.exclude.values(), self.delete_when])
        return [*self.added_up, *(column for sql in deciding for column in sql.reads)]

    def mark_needed_in_parents(self, entities: Mapping[str, "Entity"]) -> None:
        """If an amount reads `price.per_lb`, a file of prices must have per_lb. Call it on children before parents."""
        for derived in (self.derived[name] for name in self.sources_of(self._needed) if name in self.derived):
            for lookup, column in ((self.lookups[name], column) for name, column in derived.looked_up):
                entities[lookup.to].needed_by_others += lookup.measures[column].reads if lookup.measures else [column]

    @property
    def added_up(self) -> set[str]:
        """The columns that an amount reads, whether it is this entity's or reaches them through a lookup."""
        own = (column for amount in (*self.amounts.measures, *self.amounts.of_records) for column in amount.reads)
        return self.sources_of([*own, *self.needed_by_others])

    @property
    def measured(self) -> list[str]:
        """The source columns that feed an amount, `exclude` or `delete_when`."""
        read = self.sources_of(self._needed)
        return [name for name in self.spec.columns if name in read]

    @property
    def signature(self) -> str:
        """A digest of every key that an outcome may depend on, with the values of its variables."""
        needed = {name: list(self.amounts_needing(name)) for name in self.lookups}
        text = json.dumps([self.spec.for_routing(), needed, self.balance_line], default=str, ensure_ascii=False)
        digest = hashlib.md5(text.encode(errors="surrogatepass"), usedforsecurity=False).hexdigest()
        variables = [placeholder(json.loads(f'"{expression}"')) for expression in PLACEHOLDER.findall(text)]
        return placeholder(f"local_md5({jinja([digest, *variables])} | string)") if variables else digest

    def reads_of(self, lookup: str) -> list[str]:
        """The columns of a lookup that the contract's SQL reads."""
        sections = (self.derived, self.exclude, self.rules, self.business_rules, self.warnings)
        every = [*(sql for section in sections for sql in section.values()), *filter(None, [self.delete_when])]
        return list(dict.fromkeys(column for sql in every for name, column in sql.looked_up if name == lookup))

    def sources_of(self, columns: Sequence[str]) -> set[str]:
        """These columns, and all that they are worked out from."""
        found = set(columns)
        for name in (name for name in columns if name in self.derived):
            by = [own for lookup, _ in self.derived[name].looked_up for own in self.lookups[lookup].own_columns]
            found |= self.sources_of([*self.derived[name].reads, *by])
        return found

    def _row_sql(self, sql: str, *path: str) -> Expression:
        with under(*path):
            offers = {name: lookup.offers for name, lookup in self.lookups.items()}
            return expressions.row_expression(sql, self._readable, offers, self.kinds)

    def _parent(self, entity: str) -> ContractSpec:
        return self._project[one_of(entity, self._project, "entity")]

    def _check_references(self) -> None:
        for name, reference in self.spec.references.items():
            with under("columns", name, "references"):
                parent = self._parent(reference.entity)
                offered = parent.value_columns if reference.accepted else parent.columns
                one_of(reference.column, offered, f"column of {reference.entity}")
                self._check_comparable(name, reference.entity, reference.column)

    def _check_comparable(self, own: str, entity: str, its: str) -> None:
        ours = self.spec.column_types[own]
        theirs = self._project[entity].columns.get(its)
        if theirs and theirs.type.name != ours and not {theirs.type.name, ours} <= {*NUMBERS}:
            raise Mistake(f"{own} is {ours} and {entity}.{its} is {theirs.type.name}. Give both one type.")

    def _lookup(self, name: str, parents: Mapping[str, "Entity"]) -> CompiledLookup:
        lookup = self.spec.lookups[name]
        with under("lookups", name):
            parent = self._parent(lookup.to)
            with under("by"):
                for own, its in lookup.by.items():
                    one_of(own, self.spec.typed_columns, "column")
                    self._check_comparable(own, lookup.to, one_of(its, parent.value_columns, f"column of {lookup.to}"))
            kinds = parents[lookup.to].kinds
            measures = _measures(lookup.measures, parent.silver_columns, kinds)
            with under("as_of"):
                as_of = self._as_of(lookup.as_of, lookup.to) if lookup.as_of else None
            if lookup.required and name in self.spec.columns:
                raise Mistake(f"missing_{name} would also be the reason of the column {name}. Rename the lookup.")
        by_key = parent.key and set(parent.key) <= set(lookup.by.values()) and not as_of
        kinds = {name: measure.kind for name, measure in measures.items()} or kinds
        offers = [*measures] or parent.silver_columns
        many = not (measures or by_key)
        return CompiledLookup(lookup.to, lookup.by, measures, offers, many, kinds, lookup.required, as_of)

    def _as_of(self, as_of: AsOf, entity: str) -> dict[str, Any]:
        parent = self._project[entity]
        found = {"at": _time_column(as_of.at, self.spec, "at"), "max_age_days": as_of.max_age_days}
        if as_of.start:
            named = {"from": as_of.start, "until": as_of.until, "through": as_of.through}
            return found | {key: name and _time_column(name, parent, key, arrival=False) for key, name in named.items()}
        if not parent.has_history:
            raise Mistake(f"{entity} keeps no history. Name its date under `from`, or give it `on_change: latest`.")
        kind = parent.columns[parent.sequence].type.name if parent.sequence else "timestamp"
        if kind not in TIMES:
            raise Mistake(f"the history of {entity} goes by {parent.sequence}, which is no date. Add `from`.")
        ends = {"from": {"name": "_valid_from", "type": kind}, "until": {"name": "_valid_to", "type": kind}}
        return found | ends | {"through": None}

    def _structural_rules(self) -> list[Rule]:
        rules = [rule for name in self.spec.columns for rule in column_rules(self.spec, name)]
        for name in filter(self.waits_for, self.lookups):
            sql = f"not {quoted(f'__held__{name}')}"
            rules.append(Rule(f"held_{name}", sql, sql, spares=SIGNED))
        for name in (name for name, lookup in self.lookups.items() if lookup.may_match_many):
            sql = f"not {quoted(f'__several__{name}')}"
            rules.append(Rule(f"several_{name}", sql, sql))
        for name, lookup in self.lookups.items():
            found = quoted(f"__found__{name}")
            if lookup.required:
                rules.append(Rule(f"missing_{name}", found, found))
            elif needing := self.amounts_needing(name):
                # This runs on invalid lines too, whose values may make a function fail. Hence try().
                blank = " or ".join(dict.fromkeys(needing.values()))
                any_blank = call("rowledger._per_engine", f"try({blank})", f"({blank})")
                sql = f"case when {found} then true else {any_blank} is not true end"
                written = f"{found} or it is not needed for {', '.join(needing)}"
                rules.append(Rule(f"missing_{name}", sql, written, spares=SIGNED_EARLIER))
        # A contract's own rule may have one of these names, such as shortened_id. It then replaces ours.
        taken = {*self.rules, *self.business_rules}
        rules = [rule for rule in rules if not (rule.spares and rule.name in taken)]
        if self.spec.close.calendar:
            sql = "business_day is null or business_period is not null"
            rules.append(Rule("missing_business_period", sql, sql, acceptable=False))
        for name, expression in [*self.derived.items(), *self.exclude.items(), ("delete_when", self.delete_when)]:
            if expression and expression.fails:
                sql = f"({expression.fails}) is not true"
                rules.append(Rule(f"invalid_{name}", sql, None, acceptable=False, partial=expression.partial))
        return rules + [Rule(name, rule.sql, rule.written, partial=rule.partial) for name, rule in self.rules.items()]

    def _reasons(self) -> list[str]:
        """Every name that a delivery may carry as its reason or as a warning."""
        own = self.structural[: len(self.structural) - len(self.rules)]
        of_columns = [rule.name for rule in own if not rule.spares and (rule.written or _names_column(rule, self.spec))]
        formatted = [f"ambiguous_{name}" for name, column in self.spec.columns.items() if column.formats]
        reasons = [*BUILT_IN_REASONS, *(EXTRACT_REASONS if self.spec.full_extract else ()), *of_columns, *formatted]
        for key in RULE_SECTIONS:
            for name in getattr(self.spec, key):
                if name in reasons:
                    raise Mistake(f"the name '{name}' is taken by another reason. Choose another.", key, key=name)
                reasons.append(name)
        reasons = list(dict.fromkeys([*reasons, *(rule.name for rule in own), *SHARED_REASONS]))
        with under("quarantine", "owners"):
            for reason in self.spec.quarantine.owners:
                one_of(reason, reasons, "rule")
        return reasons

    def _report(self, name: str) -> Compiled:
        report = self.spec.reports[name]
        if not NAME.fullmatch(name):
            raise Mistake(f"name '{name}' in lower case letters, digits and '_'.", "reports", key=name)
        with under("reports", name):
            self._check_lines(report.grain, report.tolerance, report.measures)
            with under("separate_totals"):
                for column in report.separate_totals:
                    one_of(column, report.grain, "column of the grain")
            for measure in report.measures:
                if measure in report.grain:
                    raise Mistake(f"{measure} is both in the grain and a measure. Rename the measure.")
            written = {measure: described.sql for measure, described in report.measures.items()}
            return _measures(written, self.spec.silver_columns, self.kinds)

    def _control_totals(self) -> Compiled | None:
        if not (totals := self.spec.control_totals):
            return None
        with under("control_totals"):
            self._check_lines(totals.grain or [], totals.tolerance, totals.measures or totals.tolerance)
            return None if totals.measures is None else _measures(totals.measures, self.spec.value_columns, self.kinds)

    def _limits(self) -> Compiled:
        """What `approval.above` names, each as an aggregate. A match or a balance has none."""
        known = {name: sql for measures in self.measures.values() for name, sql in measures.items()}
        numbers = [name for name, kind in self.spec.column_types.items() if kind in NUMBERS]
        summable = [*numbers, *self.spec.derived]
        named = self.spec.approval.above if self.spec.approval else {}
        with under("approval", "above"):
            offered = [*summable, *known, *self.spec.matches, *self.spec.balances]
            for name in named:
                one_of(name, offered, "number column, measure, match or balance")
            sums = {name: f'sum("{name}")' for name in named if name in summable}
            known |= _measures(sums, self.spec.value_columns, self.kinds)
        return {name: known[name] for name in named if name in known}

    def _check_lines(self, grain: list[str], tolerance: Mapping[str, object], measures: Mapping[str, object]) -> None:
        with under("grain"):
            for column in grain:
                one_of(column, self.spec.value_columns, "column")
        with under("tolerance"):
            for measure in tolerance:
                one_of(measure, measures, "measure")

    def _row_expressions(self) -> dict[str, str]:
        found = {}
        for key in RowExpressions.model_fields:
            if sql := getattr(self.spec.source, key, None) or getattr(self.spec, key):
                with under("from", key):
                    found[key] = expressions.source_sql(sql)
        return found


def _names_column(rule: Rule, spec: ContractSpec) -> bool:
    """Whether the rule is named after a column, as invalid_kg is after kg."""
    return rule.name.split("_", 1)[1] in spec.columns


def _time_column(name: str, spec: ContractSpec, key: str, *, arrival: bool = True) -> dict[str, str]:
    """A date or timestamp column, and which of the two it is."""
    types = spec.column_types | ({"_arrived_at": "timestamp"} if arrival else {})
    with under(key):
        if types[one_of(name, types, "column")] not in TIMES:
            raise Mistake(f"{name} is {types[name]}. Name a date or timestamp column.")
    return {"name": name, "type": types[name]}


def _period(spec: ContractSpec) -> Expression:
    """The SQL of business_period: the month. With a fiscal calendar, the build replaces it with a lookup."""
    sql = "substr(cast(business_day as string), 1, 7)"
    written = f"the period of business_day in {spec.close.calendar}" if spec.close.calendar else sql
    return Expression(written, sql, sql, reads=("business_day",))


def _measures(written: Mapping[str, str], columns: list[str], kinds: Mapping[str, NumberKind]) -> Compiled:
    measures = {}
    for name, sql in written.items():
        with under("measures", name):
            measures[name] = expressions.measure(sql, columns, kinds)
    return measures


def compile_entities(found: Mapping[str, WrittenContract], variables: Variables) -> dict[str, Entity]:
    """Compile the contracts with placeholders for variables, after checking them with today's values filled in."""
    if any(re.search(r"\{[{%]", str(written.spec)) for written in found.values()):
        _compile(found, variables.filled)
    return _compile(found, variables.with_placeholders)


def _compile(
    found: Mapping[str, WrittenContract], read: Callable[[dict[str, object]], dict[str, object]]
) -> dict[str, Entity]:
    given, spec = {}, {}
    for name, written in found.items():
        with written.locating_mistakes():
            given[name] = read(written.spec)
            spec[name] = read_spec(given[name])
    try:
        order = list(TopologicalSorter({name: spec[name].parents(name) for name in spec}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        with found[cycle[0]].locating_mistakes():
            raise Mistake(
                f"these read each other's Silver in a cycle: {' -> '.join(cycle)}. "
                "Drop `accepted: true`, a lookup or `stated.in` from one of them.",
                key="lookups",
            ) from error
    entities: dict[str, Entity] = {}
    for name in filter(found.__contains__, order):
        with found[name].locating_mistakes():
            entities[name] = Entity(found[name], given[name], spec, entities)
    for entity in entities.values():
        with entity.written.locating_mistakes():
            entity.compile_matches(entities)
            entity.compile_balances(entities)
    for entity in reversed(entities.values()):
        entity.mark_needed_in_parents(entities)
    for entity in entities.values():
        with entity.written.locating_mistakes():
            entity.compile_rules()
    return {name: entities[name] for name in found}


def silver_ancestors(entity: Entity, entities: Mapping[str, Entity]) -> list[Entity]:
    """The entities whose Silver this one reads, directly or through others."""
    found = {parent: entities[parent] for parent in entity.spec.parents(entity.name)}
    for parent in list(found.values()):
        found |= {ancestor.name: ancestor for ancestor in silver_ancestors(parent, entities)}
    return [found[name] for name in sorted(found)]
