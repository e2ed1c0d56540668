from geokit.widgets.pace import Pace


def frames_a_second(waits):
    pace = Pace()
    for wait in waits:
        pace.note(wait)
    return round(1 / pace.frame)


def test_a_quiet_machine_gets_every_frame():
    assert frames_a_second([0.002] * 50) == 30


def test_a_crowded_machine_gets_fewer_but_still_animates():
    assert 30 > frames_a_second([0.015] * 50) > frames_a_second([5] * 50) >= 6


def test_a_long_cell_is_soon_forgotten():
    assert frames_a_second([60, 0.001, 0.001, 0.001]) == 30
