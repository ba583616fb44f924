"""`bench/run report`, on made-up runs."""

import json
import re
import unittest

from checkout import CheckoutTest

PAGE, APPENDIX, CHART = "benchmarks.md", "benchmarks-appendix.md", "benchmarks.svg"

# Nanoseconds on two inputs, on which a different peer is the faster.
TIMES = {("read", "wirespan"): (10, 10), ("accessors", "wirespan"): (40, 40),
         ("read", "libprotobuf:arena"): (30, 500), ("read", "libprotobuf:reused"): (20, 600),
         ("read", "upb"): (90, 80), ("read", "protozero"): (10, 90)}


class Report(CheckoutTest):
    def save(self, suite: str, folder: str, compiler: str, machine: str = "Abacus",
             **results: list[dict[str, object]]) -> None:
        path = self.root / f"build/bench-{folder}/results/{suite}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        setting = {"release": "9.8.7", "compiler": compiler, "peers": "peers", "machine": machine}
        path.write_text(json.dumps(
            {"suite": suite, "setting": setting, "timings": [], "figures": [], **results}))

    def save_corpus(self, folder: str, compiler: str, machine: str = "Abacus",
                    slowdown: int = 1) -> None:
        self.save("corpus", folder, compiler, machine, timings=[
            {"row": row, "input": name, "side": side, "messages": 1, "bytes": 100,
             "nanoseconds": time * (slowdown if side == "wirespan" else 1)}
            for (row, side), times in TIMES.items() for name, time in zip(("a.pb", "b.pb"), times)])

    def text(self, name: str) -> str:
        return re.sub(" +", " ", (self.root / "docs" / name).read_text(encoding="utf-8"))

    def test_the_chart_is_that_of_the_page(self) -> None:
        before = [self.text(name) for name in (PAGE, APPENDIX, CHART)]
        (self.root / "docs" / CHART).unlink()
        self.bench("report")
        self.assertEqual([self.text(name) for name in (PAGE, APPENDIX, CHART)], before)

    def test_means_are_against_the_faster_peer_of_each_input(self) -> None:
        self.save_corpus("gcc", "g++ 1")
        self.save_corpus("clang", "clang 2", slowdown=2)
        self.bench("report")
        page = self.text(PAGE)
        for line in ("wirespan 9.8.7 with g++ 1 and clang 2; peers; Abacus:",
                     "`read` | libprotobuf, upb | 2 | 4.00x | 2.00x | 2.00x | 1.00x |",
                     "`read` | protozero | 2 | 3.00x | 1.00x | 1.50x | 0.50x |",
                     "accessor | libprotobuf, upb | 2 | 1.00x | 0.50x | 0.50x | 0.25x |"):
            self.assertIn(line, page)
        self.assertNotIn("| b.pb", page)
        self.assertIn("| b.pb | 100 | 10.0 ns | 10.00 | | 50.0x | 8.00x | 9.00x |",
                      self.text(APPENDIX))
        self.assertRegex(self.text(CHART), r"(?s)Real files \(wirespan 9.8.7\).*>4.00x<")

    def test_a_suite_without_a_saved_run_keeps_its_figures(self) -> None:
        def others() -> list[str]:
            return [re.sub("(?s)<!-- corpus -->.*<!-- /corpus -->", "", self.text(name))
                    for name in (PAGE, APPENDIX)]

        before = others()
        self.save_corpus("gcc", "g++ 1")
        self.bench("report")
        self.assertEqual(others(), before)
        self.assertIn("Parse JSON (libprotobuf)", self.text(CHART))

    def test_runs_on_two_machines_name_both(self) -> None:
        self.save_corpus("gcc", "g++ 1")
        self.save_corpus("clang", "clang 2", machine="Slide rule")
        self.bench("report")
        self.assertIn("g++ 1; peers; Abacus. wirespan 9.8.7 with clang 2; peers; Slide rule:",
                      self.text(PAGE))

    def test_targets_stay_out_of_the_manual(self) -> None:
        self.save_corpus("gcc", "g++ 1")
        self.save("build-cost", "gcc", "g++ 1", figures=[
            {"what": "Size", "value": "30%", "target": "20% at most", "met": False}])
        self.bench("report")
        self.assertIn("| Size | 30% |\n", self.text(PAGE))
        for name in PAGE, APPENDIX:
            self.assertNotRegex(self.text(name), "MISSED|Target")


if __name__ == "__main__":
    unittest.main()
