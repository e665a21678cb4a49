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
    "bbppi": """
        [[ $1 != status ]] || { seq -f 'p/file %g.ckpt' "$UNFINISHED"; exit 75; }
        echo "$*" >>log
    """,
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
    def calls(self, command, **variables):
        with tempfile.TemporaryDirectory() as folder:
            install(STAND_INS, folder)
            Path(folder, "p").mkdir()
            Path(folder, "p/done.ckpt").touch()
            environment = {"PATH": f"{folder}:{os.environ['PATH']}"} | variables
            subprocess.run(command, cwd=folder, env=environment, check=True)
            return Path(folder, "log").read_text().splitlines()

    def test_more_files_than_an_array_holds_are_each_computed_once(self):
        command = [SUBMIT, "p", "4", "--digit", "9", "--threads", "2", "--count=5"]
        plan, *runs, merge = self.calls(command, UNFINISHED="8")
        self.assertEqual(plan, "plan p --parts 4 --verify --quiet --digit 9 --count=5")
        self.assertEqual(runs, [f"--checkpoint p/file {i}.ckpt --threads 2" for i in range(1, 9)])
        self.assertEqual(merge, "--dependency=afterany:4:7:9")

    def test_a_finished_run_is_only_merged_unless_an_audit_is_asked_for(self):
        command = [SUBMIT, "p", "4", "--digit", "9"]
        self.assertRegex(self.calls(command, UNFINISHED="0")[1], "merge.sbatch$")
        calls = self.calls([*command, "--audit", "1"], UNFINISHED="0")
        self.assertEqual(calls[1], "--checkpoint p/done.ckpt --audit 1")

    def test_a_part_needs_no_plan(self):
        command = ["bash", SUBMIT.with_name("part.sbatch"), "p/a", "7+3", "--digit", "9"]
        calls = self.calls(command, SLURM_ARRAY_TASK_ID="2")
        self.assertEqual(calls, ["--part 5/7 --checkpoint p/a-5.ckpt --digit 9"])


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
            "exit 124": "bbppi: no result within 50 s",
            "echo new fan >reason": "new fan",
        }.items():
            self.assertEqual(self.check(calibrate)[:2], ("drained", reason))

    def test_a_node_that_is_busy_or_drained_or_has_no_gpu_is_left_alone(self):
        for state in ("mixed", "allocated", "drained"):
            self.assertEqual(self.check(state=state), (state, "", ""))
        self.assertEqual(self.check(ONCE_DRAINED="draining"), ("idle", "", ""))
        self.assertEqual(self.check(GRES="(null)"), ("idle", "", ""))

    def test_it_fails_if_slurm_does_not_answer(self):
        for sinfo in ("exit 127", "true"):
            with tempfile.TemporaryDirectory() as folder:
                install({"sinfo": sinfo}, folder)
                environment = {"SLURM_BIN": folder, "BBPPI": "/bin/true", "SLURMD_NODENAME": "n1"}
                done = subprocess.run(HEALTH_CHECK, env=environment, capture_output=True, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertIn("nothing is checked", done.stderr)

    def test_a_bad_installation_drains_nothing(self):
        for setting in ("BBPPI", "BASELINE", "METRICS"):
            self.assertEqual(self.check(**{setting: "no/such"}), ("idle", "", ""))
        self.assertEqual(self.check("exit 2")[0], "idle")


if __name__ == "__main__":
    unittest.main()
