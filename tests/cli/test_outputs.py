"""No output takes the place of an input."""

from harness import POD, ROOT, SCENARIO, Case

STREAM = (ROOT / "tests/data/released/stream.jsonl").read_text()


class Outputs(Case):
    def test_an_input_or_a_file_like_one_is_kept(self):
        files = {"w.jsonl": STREAM, "other.jsonl": STREAM, "watch": STREAM}
        files |= {"pod.yaml": POD, "manifest": POD, "s.yaml": SCENARIO}
        for name, content in files.items():
            self.write(name, content)
        (self.folder / "link.xml").symlink_to("w.jsonl")
        for words, cause in [
            ("audit w.jsonl --junit w.jsonl", "is an input"),
            ("audit w.jsonl --junit ./link.xml", "is an input"),
            ("audit --junit other.jsonl w.jsonl", "holds a stream"),
            ("audit --html watch w.jsonl", "holds a stream"),
            ("explain w.jsonl --html w.jsonl", "is an input"),
            ("check pod.yaml --html pod.yaml", "is an input"),
            ("check --junit manifest", "a manifest"),
            ("check --scenario s.yaml --junit s.yaml", "is an input"),
            ("check s.yaml --junit r --html ./r", "also the file"),
            ("verify --junit s.yaml", "a manifest"),
            ("graph pod.yaml --out pod.yaml", "is an input"),
            ("compare 1.33 1.34 --html pod.yaml", "a manifest"),
        ]:
            with self.subTest(words=words):
                self.refused(words, cause, "nothing was written")
        for name, content in files.items():
            self.assertEqual((self.folder / name).read_text(), content)

    def test_an_earlier_report_is_replaced(self):
        self.write("w.jsonl", STREAM)
        for _ in range(2):
            self.call(1, "audit w.jsonl --junit r.xml --html r.html")

    def test_a_drawing_has_the_format_that_its_name_says(self):
        words = "graph --scenario stale-terminate --faults none --out"
        self.call(0, words, "g.png")
        self.assertEqual((self.folder / "g.png").read_bytes()[1:4], b"PNG")
        self.refused(f"{words} g.jpg", "svg")
        self.assertFalse((self.folder / "g.jpg").exists())
