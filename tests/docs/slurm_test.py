"""The scripts for job arrays and the health check, with stand-ins for Slurm and for bbppi."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SUBMIT = Path(__file__).parents[2] / "examples/slurm/submit_array.sh"
HEALTH_CHECK = SUBMIT.with_name("health_check.sh")

STAND_INS = {
    "scontrol": 'echo "MaxArraySize            = 4"',
    "bbppi": 'echo "$*" >>log',
    "sbatch": """
        [[ $1 == --parsable ]] || { echo "$1" >>log; exit; }
        last=${2#--array=1-}
        ((last < 4)) || exit 1
        for task in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$task bash "${@:3}"; done
        echo "$(wc -l <log);cluster"
    """,
}

# A node, whose state and reason are in files.
NODE = {
    "sinfo": """
        case ${*: -1} in
          --format=%G) echo "$GRES" ;;
          --format=%T) cat state state ;;
          --format=%E) cat reason ;;
        esac
    """,
    "scontrol": """
        [[ "$1 $2" == "update NodeName=n1" ]] || exit 1
        if [[ $3 == State=DRAIN ]]; then echo "$ONCE_DRAINED"; else echo idle; fi >state
        echo "${4#Reason=}" >reason
    """,
    "bbppi": 'echo "$(cat state): $*" >log; eval "$CALIBRATE"',
}


def install(stand_ins, folder):
    for name, script in stand_ins.items():
        Path(folder, name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        Path(folder, name).chmod(0o755)


class SlurmArrays(unittest.TestCase):
    def test_more_parts_than_an_array_holds_are_each_computed_once(self):
        with tempfile.TemporaryDirectory() as folder:
            install(STAND_INS, folder)
            subprocess.run(
                [SUBMIT, "p", "7", "--digit", "9"],
                cwd=folder,
                env={"PATH": f"{folder}:{os.environ['PATH']}"},
                check=True,
            )
            *runs, merge = Path(folder, "log").read_text().splitlines()
        expected = [
            f"--part {part}/7 --checkpoint p/{name}-{part}.ckpt {option}--digit 9"
            for name, option in (("first", ""), ("second", "--second "))
            for part in range(1, 8)
        ]
        self.assertEqual(runs, expected)
        self.assertEqual(merge, "--dependency=afterany:3:6:7:10:13:14")


class SlurmHealthCheck(unittest.TestCase):
    def check(self, calibrate="", state="idle", **variables):
        """The node's state and reason afterwards, and how bbppi was called."""
        with tempfile.TemporaryDirectory() as folder:
            install(NODE, folder)
            files = {"state": f"{state}\n", "reason": "", "log": ""}
            for name, text in files.items():
                Path(folder, name).write_text(text)
            environment = {
                "PATH": f"{folder}:{os.environ['PATH']}",
                "SLURMD_NODENAME": "n1",
                "BBPPI": f"{folder}/bbppi",
                "CALIBRATE": calibrate,
                "GRES": "gpu:h100:6(S:0,1),gpu:2,shard:64",
                "ONCE_DRAINED": "drained",
            }
            subprocess.run(
                HEALTH_CHECK, cwd=folder, env=environment | variables, capture_output=True
            )
            return tuple(Path(folder, name).read_text().strip() for name in files)

    def test_a_sound_node_is_drained_only_while_it_is_checked(self):
        state, _, call = self.check(METRICS="a b.prom")
        self.assertEqual(state, "idle")
        self.assertRegex(call, "^drained: calibrate .*--expect-gpus 8 .*--prometheus a b.prom$")

    def test_a_faulty_node_stays_drained_with_the_cause(self):
        for calibrate, reason in {
            "printf 'bbppi: %s\\n' hot wrong >&2; exit 3": "bbppi: exit code 3: wrong",
            "exit 124": "bbppi: no result within 45 s",
            "echo new fan >reason": "new fan",
        }.items():
            self.assertEqual(self.check(calibrate)[:2], ("drained", reason))

    def test_a_node_that_is_busy_or_drained_or_has_no_gpu_is_left_alone(self):
        for state in ("mixed", "allocated", "drained"):
            self.assertEqual(self.check(state=state), (state, "", ""))
        self.assertEqual(self.check(ONCE_DRAINED="draining"), ("idle", "", ""))
        self.assertEqual(self.check(GRES="(null)"), ("idle", "", ""))

    def test_a_bad_installation_drains_nothing(self):
        for setting in ("BBPPI", "BASELINE", "METRICS"):
            self.assertEqual(self.check(**{setting: "no/such"}), ("idle", "", ""))
        self.assertEqual(self.check("exit 2")[0], "idle")


if __name__ == "__main__":
    unittest.main()
