import gc
import weakref

from ccglab_bridge.collector import long_lived


class Knot:
    def __init__(self):
        self.itself = self


def test_garbage_from_before_and_within_a_long_lived_block_can_still_be_collected():
    before = weakref.ref(Knot())
    with long_lived():
        within = weakref.ref(Knot())
    assert gc.isenabled()
    gc.collect()
    assert (before(), within()) == (None, None)


def test_what_the_program_froze_stays_frozen():
    gc.freeze()
    try:
        with long_lived():
            pass
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()
