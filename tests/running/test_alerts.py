"""What is sent, and when, from situations that are given. test_nights.py has those that a warehouse gives."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import pytest
import requests
from running.channels import SECRET

from rowledger.alerting.addresses import Addresses, addresses_in_text, find_addresses
from rowledger.alerting.alerts import send_alerts
from rowledger.alerting.memory import Memory
from rowledger.alerting.render import alert_lines, alerts_as_json
from rowledger.alerting.situation import EntitySituation, LeftFile, RunSituation
from rowledger.errors import UserError
from rowledger.quarantine.advice import Advice
from rowledger.warehouse.alerts import OpenLine

QUIET = EntitySituation("loads", "yard", {"yard", "lab"}, {}, None, [], {}, {"heavy": Advice("Too heavy.", "Mend it.")})
HOSTILE = "<script>x</script> <!channel> <at>Bob</at> [click](http://x) *b* @everyone\nHOLD\x1b[2J.csv"


def lines(names, overdue="", held="", owner="yard"):
    open_lines = [OpenLine(name, owner, "heavy", "2025-10-30", name in overdue) for name in names]
    return replace(QUIET, lines=open_lines, held=dict.fromkeys([(owner, None), (None, None)], held))


@pytest.fixture
def tell(offline, web, monkeypatch):
    monkeypatch.setenv("HOOK", web.url)

    def tell(now=QUIET, run=None, to="yard", target=None, **options):
        memory, addresses = Memory(offline.project, target, None), Addresses({to: "HOOK"})
        tell.last = send_alerts(offline.project, target, addresses, memory, [now] if now else [], run, **options)
        return [title.partition("] ")[2] for title, _ in web.take()]

    return tell


def test_an_owner_hears_of_each_change_once(tell):
    steps = [
        (QUIET, None),
        (lines("abc", held="10 kg held back"), "Quarantine of loads: 3 new; 10 kg held back"),
        (
            lines("cdef", "c", "14,250 kg held back"),
            "Quarantine of loads: 3 new, 2 resolved, 1 overdue; 14,250 kg held back",
        ),
        (lines("cdef", "cd", "14,250 kg held back"), "Quarantine of loads: 2 overdue; 14,250 kg held back"),
        (replace(QUIET, lines=None), None),
        (None, None),
        (lines("cdef", "cd", "14,250 kg held back"), None),
        (
            lines("cdef", held="9 kg held back"),
            "Quarantine of loads: the same lines, for another amount; 9 kg held back",
        ),
        (lines("cd", owner="lab"), "Quarantine of loads: 2 resolved, 2 passed to another owner"),
        (replace(QUIET, holds={"hold_above": []}), "HOLD on loads"),
        (replace(QUIET, holds={"hold_above": [], "one_unit": []}), "HOLD on loads"),
        (replace(QUIET, holds={"one_unit": []}), None),
        (replace(QUIET, late="Nothing came."), "The HOLD is over for loads. Late: loads"),
        (replace(QUIET, gaps=["Monday is missing."]), "No longer late: loads. A gap in loads"),
        (QUIET, "No open gap in loads"),
        (replace(QUIET, reviews=["source_balance"]), None),
    ]
    for now, title in steps:
        assert (tell(now), tell(now)) == ([title] if title else [], [])


def test_the_owner_of_a_reason_hears_of_a_hold_and_of_no_other_owners_work(tell):
    run = RunSituation(["It broke."], {}, {"1": LeftFile("refused/a.csv", "loads")})
    assert tell(replace(lines("a"), late="Nothing came."), run, to="lab") == []
    assert tell(replace(QUIET, holds={"hold_above": []}), to="lab") == ["HOLD on loads"]


def test_a_failure_is_told_once_and_so_is_its_end(tell):
    steps = [
        (RunSituation(nodes={"sales": "held"}), "HOLD on sales"),
        (RunSituation(["It broke."], skipped=None), "The run failed"),
        (None, None),
        (RunSituation(nodes={"sales": "held"}), "The run works again"),
        (RunSituation(nodes={"own": "broken"}), "The run failed. The HOLD is over for sales"),
        (RunSituation(skipped=["own"]), None),
        (RunSituation(), "The run works again"),
    ]
    for run, title in steps:
        assert (tell(run=run, to="*"), tell(run=run, to="*")) == ([title] if title else [], [])


def test_what_was_not_delivered_is_sent_next_time_but_for_what_has_been_cured(tell, web):
    web.is_down = True
    files = [
        LeftFile("refused/b.csv", "loads"),
        LeftFile("refused/a.csv", "loads"),
        LeftFile("loads/c", "loads", "stalled"),
    ]
    tell(lines("ab"), RunSituation(files={str(key): file for key, file in enumerate(files)}))
    assert not tell.last.is_whole
    web.is_down = False
    assert tell(lines("b"), RunSituation(found_files=["b.csv"])) == ["Quarantine of loads: 1 new. 1 file refused"]
    assert tell.last.is_whole
    assert tell(lines("b"), RunSituation(files={"1": LeftFile("refused/a.csv", "loads")})) == []


def test_of_two_urls_only_the_one_that_failed_gets_it_again(tell, web, mail, monkeypatch):
    monkeypatch.setenv("HOOK", f"{mail.url('a@example.com')}, {web.url}")
    mail.is_down = True
    assert (len(tell(lines("a"))), mail.take()) == (1, [])
    mail.is_down = False
    assert (tell(lines("a")), len(mail.take())) == ([], 1)


def test_one_dead_address_in_a_url_repeats_nothing_for_the_others(tell, mail, monkeypatch):
    monkeypatch.setenv("HOOK", mail.url("a@example.com,gone@example.com,z@example.com"))
    for _ in range(2):
        tell(lines("a"))
        assert [one.address for one in tell.last.deliveries if one.fault] == ["HOOK (URL 1, recipient 2)"]
    monkeypatch.setenv("HOOK", mail.url("z@example.com,a@example.com"))
    tell(lines("a"))
    assert [one["To"] for one in mail.mails] == ["a@example.com", "z@example.com"]


def test_who_hears_everything_hears_once_that_an_owner_was_not_reached(offline, web, mail, monkeypatch):
    monkeypatch.setenv("ALL", web.url)
    monkeypatch.setenv("YARD", mail.url("a@example.com"))
    told = []
    for names, is_down in [("a", True), ("a", True), ("a", False), ("ab", False)]:
        mail.is_down, memory = is_down, Memory(offline.project, None, None)
        send_alerts(offline.project, None, Addresses({"*": "ALL", "yard": "YARD"}), memory, [lines(names)], None)
        told.append([("was not delivered" in text, "waiting for yard any more" in text) for _, text in web.take()])
    assert told == [[(True, False)], [], [], [(False, True)]]


def test_a_dry_run_neither_sends_nor_remembers(tell):
    assert tell(lines("a"), dry_run=True) == []
    assert "1 new" in "\n".join(alert_lines(tell.last, dry_run=True))
    assert not Path("landing").exists()


def test_an_owner_with_no_address_is_named_once(tell):
    assert tell(lines("a"), to="*") == ["Quarantine of loads: 1 new. 1 owner with no address"]
    assert tell.last.without_address == ["yard"]
    assert tell(lines("ab"), to="*") == ["Quarantine of loads: 1 new"]
    assert (tell.last.without_address, tell.last.is_whole) == ([], True)


@pytest.mark.parametrize(
    "url", ["", "nosuch://{0}@x", "json://{1}/{0}", "json://me:{0}@127.0.0.1:1/", "slack://{0}", "{0}"]
)
def test_no_url_is_printed_logged_or_stored(tell, offline, web, monkeypatch, capfd, caplog, url):
    monkeypatch.setenv("HOOK", url.format(SECRET, web.address))
    caplog.set_level(logging.DEBUG)
    web.is_down = True
    tell(lines("a"))
    assert not tell.last.is_whole
    assert SECRET not in repr([tell.last, alerts_as_json(tell.last), capfd.readouterr(), caplog.text])
    stored = json.loads(Path("landing/alerts.default.json").read_text())["states"]
    assert SECRET not in repr([(subject, Memory(offline.project, None, None).recall(subject)) for subject in stored])


def test_a_url_in_the_place_of_a_variable_is_a_mistake_that_is_not_quoted(offline):
    offline.write("dbt_project.yml", f"name: x\nvars:\n  rowledger_alerts: {{a: 'json://{SECRET}', b: B, c: }}\n")
    found = find_addresses(offline.project)
    assert (found.variables, len(found.mistakes), SECRET in repr(found)) == ({"b": "B"}, 2, False)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('vars:\n  rowledger_alerts:\n    a: A\n    # "*": OLD\n    "*": ALL\n[', {"*": "ALL"}),
        ("vars: {rowledger_alerts: {'*': 'ALL'}", {"*": "ALL"}),
        ('vars:\n  # rowledger_alerts: {"*": ALL}\n[', {}),
        ('vars:\n  rowledger_alerts: {"*": json://x}\n[', {}),
    ],
)
def test_who_hears_everything_is_found_in_yaml_that_is_broken(offline, text, found):
    offline.write("dbt_project.yml", text)
    assert addresses_in_text(offline.root).variables == found


def test_the_memory_of_another_place_or_a_damaged_one_hides_nothing(tell, offline):
    profile = "offline: {target: a, outputs: {a: {type: duckdb, path: %s}}}"
    offline.write("profiles.yml", profile % "one.duckdb")
    assert tell(lines("a"))
    offline.write("profiles.yml", profile % "other.duckdb")
    assert tell(lines("a"))
    offline.write("landing/alerts.default.json", "{")
    assert tell(lines("a")) and not tell.last.is_whole
    assert not tell(lines("a")) and tell.last.is_whole
    offline.write("landing/alerts.default.json", '{"format": 2, "place": null, "states": {}}')
    with pytest.raises(UserError, match="has format 2"):
        tell(lines("a"))


def test_users_text_stays_text_in_mail_slack_teams_and_webhooks(tell, web, mail, monkeypatch, offline):
    request = requests.Session.request
    monkeypatch.setattr(
        requests.Session,
        "request",
        lambda self, method, url, **rest: request(self, method, f"http://{web.address}", **rest),
    )
    urls = [
        mail.url("a@example.com"),
        mail.url("a@example.com") + "&format=html",
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ",
        "workflow://teams.invalid/0123abcd/signature",
        web.url,
    ]
    monkeypatch.setenv("HOOK", " ".join(urls))
    run = RunSituation(files={"1": LeftFile(HOSTILE, "loads")})
    alerted = send_alerts(
        offline.project, None, Addresses({"yard": "HOOK"}), Memory(offline.project, None, None), [QUIET], run
    )
    assert alerted.is_whole
    (plain, as_html), (slack, teams, hook) = mail.mails, web.posts
    spelt = HOSTILE.replace("\n", "\\n").replace("\x1b", "\\x1b").replace("@", "@\u200b")
    assert plain.get_content_type() == "text/plain"
    assert spelt in plain.get_content() and spelt in hook["message"]
    assert "&lt;script&gt;" in as_html.get_body("html").get_content()
    assert "<" not in slack["attachments"][0]["text"] and not slack["mrkdwn"]
    card = teams["attachments"][0]["content"]
    assert r"\[click\]" in card["body"][-1]["text"] and "entities" not in card["msteams"]
    assert "github" not in json.dumps(web.posts) + as_html.as_string()
