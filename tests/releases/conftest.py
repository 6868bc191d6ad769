import pytest

from tests.releases.installed import RELEASES, installed


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    return installed(request.param)
