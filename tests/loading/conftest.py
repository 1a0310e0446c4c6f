import pytest
from loading.offline import OfflineProject


@pytest.fixture
def offline(tmp_path):
    return OfflineProject(tmp_path)
