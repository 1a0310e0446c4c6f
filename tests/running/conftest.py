import pytest
from loading.offline import OfflineProject
from running.channels import MailServer, WebServer


@pytest.fixture
def offline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DBT_PROFILES_DIR", str(tmp_path))
    return OfflineProject(tmp_path)


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def web(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with WebServer() as server:
        yield server
