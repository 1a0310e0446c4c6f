import hashlib
import re
import socket
import sys

import pytest
from loading.offline import Batch
from support.files_api import SERVICE_PRINCIPAL, FilesApi

from rowledger.decisions import seed

sdk_config = pytest.importorskip("databricks.sdk.config", reason="the databricks extra is not installed")

CSV = "id,name,kg\n1,pin,5\n"
PROFILE = """
offline:
  target: "{{ env_var('STAGE', 'local') }}"
  outputs:
    local: {type: duckdb}
    cloud: {type: databricks, host: "{{ env_var('HOST') }}", token: "{{ env_var('TOKEN', 'dummy') }}"}
    bot: {type: databricks, host: "{{ env_var('HOST') }}", client_id: loader, client_secret: "{{ env_var('SECRET') }}"}
"""


@pytest.fixture
def api(offline, monkeypatch):
    """The stand-in, as the only address that a socket may connect to."""
    offline.write("profiles.yml", PROFILE)
    offline.write("dbt_project.yml", "name: offline\nprofile: offline\nvars: {rowledger_landing: /Volumes/c/s/v}\n")
    offline.write("in.csv", CSV)
    monkeypatch.setattr("databricks.sdk.clock.RealClock.sleep", lambda *_: None)
    with FilesApi(offline.root / "cloud") as api:
        look_up = socket.getaddrinfo

        def only_the_stand_in(host, port, *args, **options):
            if f"http://{host}:{port}" != api.url:
                pytest.fail(f"called out to {host}:{port}")
            return look_up(host, port, *args, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
        monkeypatch.setenv("HOST", api.url)
        monkeypatch.setenv("no_proxy", "*")
        yield api


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr(sdk_config.Config, "files_ext_multipart_upload_min_stream_size", 1000)
    monkeypatch.setattr(sdk_config.Config, "files_ext_multipart_upload_part_size_options", [1000])


def upload(offline, *args, **options):
    return offline.run("load", "loads", *(args or ["in.csv"]), "--target", "cloud", **options)


def uploaded(api):
    paths = sorted(api.local("/Volumes/c/s/v/loads").glob("*"))
    assert all(hashlib.md5(path.read_bytes()).hexdigest() in path.name for path in paths)
    return [Batch(path).notes["source_file"] for path in paths]


def test_batches_are_uploaded_in_order_and_skipped_the_second_time(offline, api):
    names = [offline.write(f"{letter}.csv", CSV).name for letter in "edcba"]
    upload(offline, *names)
    assert upload(offline, *names).count("skipped") == 5
    assert (uploaded(api), offline.landed()) == (names, [])
    assert all(path.startswith(("/api/2.0/fs/", "/.well-known/")) for _, path in api.requests)


def test_a_service_principal_signs_in_as_it_does_for_dbt(offline, api):
    command = ("load", "loads", "in.csv", "--target", "bot")
    assert "Client authentication failed" in offline.run(*command, env={"SECRET": "dose-of-another"}, code=1)
    offline.run(*command, env={"SECRET": SERVICE_PRINCIPAL[1]})
    assert uploaded(api) == ["in.csv"]


def test_the_default_target_decides_where_a_batch_lands(offline, api):
    offline.run("load", "loads", "in.csv")
    assert (len(offline.landed()), api.requests) == (1, [])
    offline.run("load", "loads", "in.csv", env={"STAGE": "cloud"})
    assert uploaded(api) == ["in.csv"]


def test_replaces_finds_the_batch_in_the_volume(offline, api):
    upload(offline)
    assert "withdrawn" in upload(offline, offline.write("new.csv", CSV), "--replaces", "in.csv")


def test_decisions_are_carried_over_in_the_volume_and_a_refused_upload_changes_nothing(offline, api):
    def waived():
        return [row["raw_row_id"] for row in seed.read(offline.project) if row["decision"] == "waive"]

    old = re.search(r"as batch (\w+)", upload(offline))[1]
    seed.record(offline.project, [seed.Decision("loads", "waive", f"{old}-2")], by="Tom", note="Empty")
    command = (offline.write("in.csv", "id,name,kg\n0,nut,1\n1,pin,5\n"), "--replaces", "in.csv")
    api.faults = ["refused"]
    assert "Nothing has landed" in upload(offline, *command, code=1)
    new = re.search(r"as batch (\w+)", upload(offline, *command))[1]
    assert [row_id for row_id in waived() if row_id.startswith((old, new))] == [f"{old}-2", f"{new}-3"]


@pytest.mark.parametrize("fault", ["cut", "answer lost"])
def test_an_interrupted_upload_is_tried_again_and_lands_once(offline, api, fault):
    api.faults = [fault]
    assert "landed" in upload(offline)
    assert (uploaded(api), api.faults) == (["in.csv"], [])


def test_a_failed_upload_says_what_landed_before_it(offline, api):
    api.faults = [None, "refused"]
    said = upload(offline, "in.csv", offline.write("next.csv", CSV), code=1)
    assert "WRITE VOLUME" in said
    assert "Before that, in.csv landed." in said
    assert uploaded(api) == ["in.csv"]


@pytest.mark.usefixtures("in_parts")
def test_a_large_batch_goes_in_parts_and_appears_whole_or_not_at_all(offline, api):
    api.faults = [None, "refused"]
    assert "Nothing has landed" in upload(offline, code=1)
    assert (uploaded(api), api.sessions) == ([], {})
    api.faults = [None, "cut"]
    upload(offline)
    assert uploaded(api) == ["in.csv"]
    assert sum(path.startswith("/parts/") for _, path in api.requests) > 5


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"TOKEN": "stale"}, "Invalid access token"),
        ({"TOKEN": ""}, "needs a 'token'"),
        ({"HOST": ""}, "has no 'host'"),
        ({"HOST": None}, "required but not provided: 'HOST'"),
    ],
)
def test_a_target_that_cannot_be_used_is_explained(offline, api, env, cause):
    assert cause in upload(offline, code=1, env=env)


def test_a_missing_target_sdk_or_volume_is_explained(offline, api, monkeypatch):
    assert "Did you mean 'cloud'?" in offline.run("load", "loads", "in.csv", "--target", "clod", code=1)
    monkeypatch.setitem(sys.modules, "rowledger.loading.volume", None)
    assert "pip install dbt-databricks" in upload(offline, code=1)
    offline.write("dbt_project.yml", "name: offline\nprofile: offline\n")
    assert "rowledger_landing" in upload(offline, code=1)
