"""The module as a Python user meets it."""

import doctest
import io
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import bbppi
import numpy
import pytest
from tqdm import tqdm

SOURCE = Path(__file__).parents[2]
MILLIONTH = "26C65E52CB4593"
ENDLESS = "1e15"


def test_gives_32_self_checked_digits():
    result = bbppi.compute(1)
    assert result.digits == "243F6A8885A308D313198A2E03707344"
    assert (result.verified, result.self_check, result.method) == (False, True, "prime")
    assert pickle.loads(pickle.dumps(result)) == result


def test_passes_its_options_on():
    result = bbppi.compute(
        10**6, 14, method="term", formula="bellard", arithmetic="montgomery", verify=True
    )
    assert result == bbppi.Result(MILLIONTH, True, "term", "bellard", result.seconds, None)


def test_a_long_window_is_its_short_ones_in_a_row():
    window = bbppi.compute(5000, 2500, verify=True)
    parts = [bbppi.compute(5000 + offset, 500).digits for offset in range(0, 2500, 500)]
    assert (window.digits, window.verified, window.self_check) == ("".join(parts), True, True)


@pytest.mark.parametrize("kind", [list, tuple, iter, numpy.array, lambda p: numpy.array(p, float)])
def test_many_positions_give_a_list_in_their_order(kind):
    results = bbppi.compute(kind([10**6, 1, 10**6 + 4, 1]), 8)
    assert [r.digits for r in results] == [MILLIONTH[:8], "243F6A88", MILLIONTH[4:12], "243F6A88"]


def test_numpy_scalars_are_one_position_and_no_positions_give_no_results():
    for position in (numpy.int64(1), numpy.array(1)):
        assert bbppi.compute(position, 4).digits == "243F"
    assert bbppi.compute([]) == []


class Index:
    """Like NumPy's integers."""

    def __index__(self):
        return 10**6


@pytest.mark.parametrize("position", [10**6, 1e6, "1e6", "1,000,000", "1e6+1-1", Index()])
def test_takes_exact_positions(position):
    assert bbppi.compute(position, 14, backend="cpu", threads=1).digits == MILLIONTH


@pytest.mark.parametrize(
    "position",
    [0, -1, 10**18 + 1, 2**64 + 1, 1.5, 1e17, 2.0**53 + 2, float("nan"), float("inf"), "", "1.5"],
)
def test_refuses_other_positions(position):
    with pytest.raises(ValueError):
        bbppi.compute(position)


@pytest.mark.parametrize("position", [None, True, b"1", [[1]], [1, None], 1j])
def test_refuses_positions_of_other_types(position):
    with pytest.raises(TypeError, match="position"):
        bbppi.compute(position)


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"count": 0}, ValueError, "count"),
        ({"count": 2**40}, ValueError, "count"),
        ({"count": 2.0}, TypeError, "count"),
        ({"method": "bbp"}, ValueError, "auto, prime, term"),
        ({"threads": 0}, ValueError, "threads"),
        ({"gpus": []}, ValueError, "gpus"),
        ({"gpus": [0], "backend": "cpu"}, ValueError, "gpus"),
        ({"gpus": [999]}, RuntimeError, "GPU"),
        ({"checkpoint": ""}, ValueError, "checkpoint"),
        ({"checkpoint": "/no/such/folder/pi.ckpt"}, FileNotFoundError, "/no/such/folder"),
    ],
)
def test_names_the_cause_of_a_failure(options, kind, cause):
    with pytest.raises(kind, match=cause):
        bbppi.compute(1, **options)


def test_hash_is_the_residue_of_the_digits():
    digits = "3" + bbppi.compute(1, 1000).digits
    assert bbppi.digits_hash("1e3", verify=True) == int(digits, 16) % (2**61 - 1)
    with pytest.raises(ValueError, match="8e17"):
        bbppi.digits_hash("9e17")


def test_fills_a_tqdm_bar():
    seen = []
    with tqdm(total=1, file=io.StringIO()) as bar:

        def show(progress):
            seen.append((progress.fraction_done, threading.current_thread()))
            bar.update(progress.fraction_done - bar.n)

        bbppi.compute("3e7", progress=show)
        assert bar.n == pytest.approx(1)
    assert [fraction for fraction, _ in seen] == sorted(fraction for fraction, _ in seen)
    assert {thread for _, thread in seen} == {threading.current_thread()}


def test_another_thread_runs_meanwhile_and_can_stop_it(tmp_path):
    started, stop = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: started.wait() and stop.set())
    other.start()
    with pytest.raises(bbppi.Cancelled):
        bbppi.compute(
            ENDLESS, checkpoint=tmp_path / "a", progress=lambda _: started.set(), stop=stop
        )
    other.join()
    with pytest.raises(RuntimeError, match="position"):
        bbppi.compute(1, checkpoint=tmp_path / "a")


def test_an_exception_from_progress_ends_the_run_and_frees_its_checkpoint(tmp_path):
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            bbppi.compute(ENDLESS, checkpoint=tmp_path / "a", progress=lambda _: 1 / 0)


def test_a_finished_checkpoint_keeps_its_count(tmp_path):
    bbppi.compute("1e6", 14, checkpoint=tmp_path / "a")
    assert bbppi.compute("1e6", checkpoint=str(tmp_path / "a")).digits == MILLIONTH


def test_ctrl_c_saves_and_raises_keyboard_interrupt(tmp_path):
    script = f"""
import bbppi, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
bbppi.compute("{ENDLESS}", checkpoint="a", progress=lambda _: print(flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.communicate()[1].endswith("KeyboardInterrupt\n")
    assert (tmp_path / "a").stat().st_size > 0


@pytest.mark.skipif(not Path(bbppi.__file__).with_name("bbppi").exists(), reason="no program")
def test_the_command_runs_the_program_beside_the_module():
    command = [sys.executable, "-m", "bbppi", "--digit", "1", "--count", "4", "--quiet"]
    assert subprocess.check_output(command, text=True) == "243F\n"
    assert subprocess.run([*command, "--expect", "FFFF"], capture_output=True).returncode == 3


def test_the_examples_print_what_they_show():
    outcomes = [doctest.testmod(bbppi)]
    for page in ("README.md", "docs/python.md"):
        text = (SOURCE / page).read_text(encoding="utf-8").replace("\n```", "\n\n```")
        examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
        outcomes.append(doctest.DocTestRunner().run(examples))
    assert all(outcome.attempted > 0 and outcome.failed == 0 for outcome in outcomes)
