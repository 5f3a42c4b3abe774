import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

from tui_eval._core.support.capture import captured


def test_threads_keep_their_output_apart_and_restore_the_streams():
    before = (sys.stdout, sys.stderr, warnings.filters)
    *entered, left = (threading.Event() for _ in range(3))

    def capture(place):
        entered[0].wait(10 * place)
        with captured() as call:
            entered[place].set()
            (left if place else entered[1]).wait(0.2)
            print(place, end="")
        left.set()
        return call.printed

    with ThreadPoolExecutor(2) as threads:
        printed = list(threads.map(capture, range(2)))
    after = (sys.stdout, sys.stderr, warnings.filters)
    sys.stdout, sys.stderr = before[:2]
    assert printed == ["0", "1"]
    assert after == before
