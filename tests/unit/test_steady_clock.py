import pytest
from prometheus_client import CollectorRegistry

from whist_service.process.steady_clock import SteadyClock

DAY_MS, NOON_MS = 86_400_000, 1_767_268_800_000


class Machine:
    def __init__(self):
        self.elapsed_ms = self.own_error_ms = 0
        self.metrics = CollectorRegistry()
        self.clock = SteadyClock(
            lambda: self.elapsed_ms,
            lambda: NOON_MS + self.elapsed_ms + self.own_error_ms,
            self.metrics,
        )

    def errors_ms(self, seconds, own=0, postgres=0, answer_ms=0):
        """How wrong the steady clock is, at any of these seconds."""
        self.own_error_ms, errors = own, set()
        for _ in range(seconds):
            self.elapsed_ms += 1000
            asked_ms = self.elapsed_ms - answer_ms
            self.clock.follow(NOON_MS + asked_ms + postgres, asked_ms)
            errors.add(self.clock() - NOON_MS - self.elapsed_ms)
        return errors

    def alarms(self):
        return self.metrics.get_sample_value("whist_clock_disagreements_total")


@pytest.mark.parametrize("error_ms", [DAY_MS, -DAY_MS, 3000])
def test_the_machines_own_clock_is_never_believed_and_raises_an_alarm(error_ms):
    machine = Machine()
    assert machine.errors_ms(100, own=error_ms) == {0}
    assert (machine.errors_ms(5), machine.alarms()) == ({0}, 100)


@pytest.mark.parametrize("error_ms", [DAY_MS, -DAY_MS])
def test_a_jump_of_every_clock_is_followed_only_once_it_has_lasted_a_minute(error_ms):
    machine, jumped = Machine(), {"own": error_ms, "postgres": error_ms}
    for _ in range(2):
        assert machine.errors_ms(1) | machine.errors_ms(60, **jumped) == {0}
    assert (machine.errors_ms(5, **jumped), machine.alarms()) == ({error_ms}, 120)


def test_a_small_drift_is_followed_and_a_slow_answer_is_no_drift():
    machine = Machine()
    assert machine.errors_ms(1) | machine.errors_ms(100, answer_ms=5000) == {0}
    assert (machine.errors_ms(1, postgres=-40), machine.alarms()) == ({-40}, 0)
