import pytest

from . import stand_in


@pytest.fixture(params=stand_in.MODES)
def accelerator(request):
    """Each mode of the stand-in accelerator, which the functions of `tests.support.parity` take as `on`."""
    if reason := stand_in.why_unavailable():
        pytest.skip(reason)
    return request.param
