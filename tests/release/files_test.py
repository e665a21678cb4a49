"""The files that the releases wrote still open, resume, merge and predict."""

from tests.release.released import CPU, DATA, ReleaseTest, published
from tests.support import built

POSITION = 100_000_001
DIGITS = published(POSITION)
RUN = f"--digit {POSITION} {CPU}"


class StoredRunTest(ReleaseTest):
    def resume(self, file, options=""):
        """Finishes a stopped file, and checks that the work in it was kept."""
        before = self.report(f"status {file}", 75)
        self.assertFalse(before["finished"])
        self.assertIsNone(before["digits"])
        self.assertTrue(0 < before["fraction_done"] < 1, before)

        report = self.report(f"{RUN} --checkpoint {file} {options}")

        after = self.report(f"status {file}")
        self.assertTrue(after["finished"])
        kept = [worker["fraction"] for worker in after["workers"] if worker["host"] == "n1"]
        self.assertGreater(sum(kept), 0)
        return report


class ReleasedCheckpoints(StoredRunTest):
    def test_status_reads_a_stopped_run(self):
        status = self.report("status stopped.ckpt", 75)
        expected = {"position": str(POSITION), "count": 32, "method": "prime", "second": None}
        self.assertEqual({key: status[key] for key in expected}, expected)
        self.assertTrue(status["first"]["remaining"])

    def test_status_reads_a_run_that_stopped_while_verifying(self):
        status = self.report("status verifying.ckpt", 75)
        self.assertEqual(status["first"]["remaining"], [])
        self.assertTrue(status["second"]["remaining"])
        self.assertGreater(int(status["second"]["summands"]), 0)
        self.assertIsNone(status["verified"])

    def test_a_stopped_run_resumes(self):
        report = self.resume("stopped.ckpt")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIsNone(report["self_check"])
        self.assertIn("not self-checked", self.bbppi("status stopped.ckpt"))

    def test_a_full_audit_adds_the_self_check(self):
        report = self.resume("stopped.ckpt", "--audit 1")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIs(report["self_check"], True)

    def test_a_stopped_verifying_run_resumes(self):
        report = self.report(f"{RUN} --checkpoint verifying.ckpt --verify")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIs(report["verified"], True)
        self.assertIs(self.report("status verifying.ckpt")["verified"], True)


class ReleasedParts(StoredRunTest):
    def finish_first_run(self):
        self.resume("parts/first-3.ckpt", "--part 3/4")
        self.bbppi(f"{RUN} --part 4/4 --checkpoint parts/first-4.ckpt")

    def test_status_reads_each_part(self):
        for name, index, count, finished in [
            ("first", 1, 4, True),
            ("first", 2, 4, True),
            ("first", 3, 4, False),
            ("second", 1, 3, True),
            ("second", 2, 3, False),
        ]:
            with self.subTest(name=name, index=index):
                status = self.report(f"status parts/{name}-{index}.ckpt", 0 if finished else 75)
                self.assertEqual(status["part"], {"index": index, "count": count})
                self.assertEqual(status["finished"], finished)
                self.assertGreater(int(status[name]["summands"]), 0)

    def test_an_unfinished_array_gives_no_digits(self):
        self.assertEqual(self.bbppi("merge parts", 1), "")

    def test_an_unfinished_array_has_a_status_and_passes_an_audit(self):
        self.assertEqual(self.report("status parts", 75)["files"], 5)
        self.assertEqual(self.report(f"audit parts --fraction 0.1 {CPU}")["verdict"], "match")

    def test_old_parts_merge_with_new_ones(self):
        self.finish_first_run()
        files = " ".join(f"parts/first-{index}.ckpt" for index in range(1, 5))
        self.assertEqual(self.bbppi(f"merge {files}"), DIGITS + "\n")
        self.assertIsNone(self.report(f"merge {files}")["self_check"])

        for index in range(1, 4):
            self.bbppi(f"{RUN} --part {index}/4 --checkpoint parts/first-{index}.ckpt --audit 1")
        self.assertIs(self.report(f"merge {files}")["self_check"], True)

    def test_old_and_new_second_parts_verify_them(self):
        self.finish_first_run()
        self.resume("parts/second-2.ckpt", "--second --part 2/3")
        self.bbppi(f"{RUN} --second --part 3/3 --checkpoint parts/second-3.ckpt")
        report = self.report("merge parts")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIs(report["verified"], True)


class ReleasedVersion2(StoredRunTest):
    files = DATA / "release-0.2.0"
    HASH = "1726877316060431317"  # y-cruncher's, as in hashes.tsv

    def test_a_stopped_run_resumes_with_its_self_check(self):
        report = self.resume("stopped.ckpt")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIs(report["self_check"], True)

    def test_a_stopped_hash_resumes(self):
        self.assertGreater(self.report("status hash.ckpt", 75)["fraction_done"], 0)
        self.assertEqual(self.report(f"--checkpoint hash.ckpt {CPU}")["hash"], self.HASH)
        self.assertEqual(self.report("status hash.ckpt")["workers"][0]["host"], "n1")

    def test_a_finished_hash_opens(self):
        self.assertEqual(self.report("status finished-hash.ckpt")["hash"], "1847535796950974124")

    def test_a_full_audit_adds_the_self_check_of_a_hash(self):
        self.assertIsNone(self.report("status finished-hash.ckpt")["self_check"])
        report = self.report(f"--checkpoint finished-hash.ckpt {CPU} --audit 1")
        self.assertEqual(report["hash"], "1847535796950974124")
        self.assertIs(self.report("status finished-hash.ckpt")["self_check"], True)

    def test_a_stopped_verify_resumes(self):
        command = f"verify passage.txt --from {POSITION} --checkpoint verify.ckpt {CPU}"
        self.assertEqual(self.report(command)["verdict"], "match")
        self.assertEqual(self.report("status verify.ckpt")["workers"][0]["host"], "n1")

    def test_a_finished_verify_can_be_repeated(self):
        report = self.report(f"verify digits.txt --checkpoint verified.ckpt {CPU}")
        self.assertEqual(report["verdict"], "match")

    def test_old_parts_merge_with_new_ones(self):
        self.resume("parts/first-3.ckpt", "--part 3/4")
        self.bbppi(f"{RUN} --part 4/4 --checkpoint parts/first-4.ckpt")
        self.bbppi(f"{RUN} --second --part 2/2 --checkpoint parts/second-2.ckpt")
        report = self.report("merge parts")
        self.assertEqual(report["digits"], DIGITS)
        self.assertIs(report["self_check"], True)
        self.assertIs(report["verified"], True)

    def test_an_old_part_of_a_hash_merges_with_a_new_one(self):
        self.bbppi(f"hash --up-to 83048203 {CPU} --part 2/2 --checkpoint hash-parts/first-2.ckpt")
        self.assertEqual(self.bbppi("merge hash-parts"), self.HASH + "\n")


class ReleasedCalibration(ReleaseTest):
    ESTIMATE = "estimate --digit 1e12 --calibration calibration.json"

    def test_it_predicts_the_time_of_its_gpu(self):
        report = self.report(self.ESTIMATE)
        self.assertEqual(report["device_count"], 1)
        self.assertTrue(1 < report["seconds"] < 6, report)

    def test_the_prediction_scales_with_the_gpus(self):
        one = self.report(self.ESTIMATE)
        eight = self.report(f"{self.ESTIMATE} --gpu-count 8")
        self.assertEqual(eight["device_count"], 8)
        self.assertAlmostEqual(one["seconds"] / eight["seconds"], 8, delta=0.5)

    def test_a_cpu_run_accepts_it(self):
        self.assertEqual(self.bbppi(f"{RUN} --calibration calibration.json"), DIGITS + "\n")


if __name__ == "__main__":
    built.main()
