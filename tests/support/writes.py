"""List the write statements of a command, and stop it at one of them."""

import json
import os
import re
import signal
import threading
from dataclasses import dataclass

COMMENTS = re.compile(r"(?:\s+|/\*.*?\*/|--[^\n]*)*", re.DOTALL)
WRITE = re.compile(r"(create|insert|merge|update|delete|alter|drop|truncate|copy)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Before:
    """The moment before `result.writes[write]`, or before the first write that the regex `write` is found in."""

    write: int | str

    def is_at(self, index, statement):
        if isinstance(self.write, int):
            return index == self.write
        return re.search(self.write, statement, re.IGNORECASE) is not None


class After(Before):
    """The moment after that write. If it is in a transaction, that is still open."""


class Watcher:
    """Stands between dbt and its connection, in the process of a command."""

    def __init__(self, log, moment, signal_number):
        self.log, self.moment, self.signal_number = log, moment, signal_number
        self.count = 0
        self.lock = threading.Lock()

    def watch(self, connection_class):
        execute = connection_class.execute
        connection_class.execute = lambda connection, sql, bindings=None: self.run(
            sql, lambda sql: execute(connection, sql, bindings)
        )

    def run(self, sql, execute):
        text = sql[COMMENTS.match(sql).end() :].removeprefix("begin;\n")
        if not WRITE.match(text):
            return execute(sql)
        stop = self.note(" ".join(re.sub('["`]', "", text).split()))
        if type(stop) is Before:
            signal.raise_signal(self.signal_number)
        answer = execute(sql.rstrip().removesuffix("commit") if stop else sql)
        if type(stop) is After:
            signal.raise_signal(self.signal_number)
        return answer

    def note(self, statement):
        """Record a write, and return the moment to stop at if it belongs to this one."""
        with self.lock:
            os.write(self.log, (json.dumps(statement) + "\n").encode())
            index, self.count = self.count, self.count + 1
            if self.moment is None or not self.moment.is_at(index, statement):
                return None
            moment, self.moment = self.moment, None
            return moment
