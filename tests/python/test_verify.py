"""bbppi.verify, as the tests of a pi program use it."""

import gzip
import pickle
import signal
import subprocess
import sys
import threading

import bbppi
import pytest

ENDLESS_ROW = "1e15,0123456789ABCDEF\n"


def pi_text(count):
    """By Machin's formula."""
    one = 10 ** (count + 20)

    def arccot(x):
        return sum((-1) ** k * (one // x ** (2 * k + 1) // (2 * k + 1)) for k in range(count + 20))

    return "3." + str(16 * arccot(5) - 4 * arccot(239))[1 : count + 1]


PI = pi_text(1000)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "pi \N{GREEK SMALL LETTER PI}.txt"


def test_a_right_file_is_true(file):
    file.write_bytes(gzip.compress(PI.encode()))
    for name in (file, str(file)):
        verdict = bbppi.verify(name)
        assert verdict
        assert (verdict.radix, verdict.digits, verdict.all) == (10, 1000, True)
        assert (verdict.file, verdict.first_wrong, verdict.right_up_to) == (file, None, 1000)
    assert pickle.loads(pickle.dumps(verdict)) == verdict


def test_a_wrong_file_is_false_and_says_why(file):
    file.write_text(PI.replace("999999", "999899"))
    verdict = bbppi.verify(file, backend="cpu", threads=1)
    assert not verdict
    assert (verdict.first_wrong, verdict.right_up_to) == (765, 764)
    assert (verdict.claimed[:6], verdict.computed[:6]) == ("899837", "999837")
    assert "position 765" in str(verdict) and "position 765" in repr(verdict)
    assert bbppi.verify(file, up_to="7e2").digits == 700


def test_takes_a_start_and_a_validation_file(file, tmp_path):
    file.write_text("26C65E52CB4593")
    assert bbppi.verify(file, start=10**6)
    file.write_text(PI)
    report = tmp_path / "report.txt"
    right = int(PI.replace(".", "")) % (2**61 - 1)
    for stated in (right, right + 1):
        report.write_text(
            f"Constant: Pi\nDecimal Digits: 1,000\nLast Decimal Digits:\n{PI[-50:]} : 1,000\n"
            f"Dec Hash: Floor(|x| * 10^dec) mod (2^61 - 1) = {stated}\n"
        )
        assert bbppi.verify(file, validation_file=report).matches == (stated == right)


def test_what_cannot_be_checked_raises(file):
    with pytest.raises(FileNotFoundError):
        bbppi.verify(file)
    file.write_text("")
    with pytest.raises(RuntimeError, match="empty"):
        bbppi.verify(file)
    with pytest.raises(TypeError):
        bbppi.verify(3)
    with pytest.raises(ValueError):
        bbppi.verify(file, up_to=0)


def test_warns_of_skipped_lines(file):
    file.write_text("1,243F\nTotal,1\n")
    with pytest.warns(RuntimeWarning, match="skipped") as caught:
        verdict = bbppi.verify(file)
    assert verdict.warnings == tuple(str(warning.message) for warning in caught)
    assert caught[0].filename == __file__


def test_shows_progress_and_stops(file):
    file.write_text(ENDLESS_ROW)
    stop = threading.Event()
    with pytest.raises(bbppi.Cancelled):
        bbppi.verify(file, progress=lambda _: stop.set(), stop=stop)


def test_ctrl_c_raises_keyboard_interrupt(file):
    file.write_text(ENDLESS_ROW)
    script = """
import bbppi, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
bbppi.verify(sys.argv[1], progress=lambda _: print(flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, file], **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate()[1].endswith("KeyboardInterrupt\n")
