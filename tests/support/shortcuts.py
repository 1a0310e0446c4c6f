"""Quicker ways to the same results, in three places of dbt's libraries where every command spends time."""

from collections import ChainMap
from functools import cache

import parsedatetime
from dbt_common.clients.jinja import MacroFuzzTemplate, NativeSandboxTemplate


def contains(chain, key):
    for mapping in chain.maps:  # noqa: SIM110  The generator is what takes the time.
        if key in mapping:
            return True
    return False


def get_item(chain, key):
    for mapping in chain.maps:
        if type(mapping) is not dict or key in mapping:
            try:
                return mapping[key]
            except KeyError:
                pass
    return chain.__missing__(key)


def install():
    # Each name in a macro is looked up through several ChainMaps.
    ChainMap.__contains__, ChainMap.__getitem__ = contains, get_item
    # Each argument of a generic test would copy the whole context, which dbt's other templates do not.
    NativeSandboxTemplate.new_context = MacroFuzzTemplate.new_context
    # Each query's result would compile the patterns of a date parser anew.
    parsedatetime.Constants = cache(parsedatetime.Constants)
