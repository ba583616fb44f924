"""Output in CSV, as Python's csv module reads it."""

import base64
import csv
import io
import json
import unittest

from shell import Shell, convert

ORDER = """id: -7 name: "a,\\"b\\"\\nc" trace_id: "\\373\\377"
items { name: "x" price: 1.5 sizes: [1, 2] } items { name: "" }
spares { key: "k" value { price: -2 } }"""
EXAMPLES = ["convert", "--type", "Example", "--from", "jsonl", "--to", "csv"]


def example(**features: list[int] | list[float] | list[bytes]) -> bytes:
    def feature(values: list[int] | list[float] | list[bytes]) -> object:
        kind = {int: "int64List", float: "floatList", bytes: "bytesList"}[type(values[0])]
        return {kind: {"value": [base64.b64encode(each).decode() if isinstance(each, bytes)
                                 else each for each in values]}}
    return json.dumps({"features": {"feature": {
        name: feature(values) for name, values in features.items()}}}).encode() + b"\n"


class Csv(Shell):
    def table(self, *words: str, stdin: bytes) -> list[list[str]]:
        return list(csv.reader(io.StringIO(self.output(*words, stdin=stdin).decode(), newline="")))

    def of_order(self, *words: str) -> list[list[str]]:
        return self.table(*convert("text", "csv"), *words, stdin=ORDER.encode())

    def test_a_row_for_each_record(self) -> None:
        header, row = self.of_order()
        self.assertEqual(dict(zip(header, row)), {
            "id": "-7", "name": 'a,"b"\nc', "trace_id": "'+/8=", "note": "", "card": "",
            "barter": "", "items": '[{"name":"x","price":1.5,"sizes":[1,2]},{"name":""}]',
            "spares": '{"k":{"price":-2}}'})
        self.assertEqual(self.table(*convert("jsonl", "csv"), "-f", "name",
                                    stdin=b'{"id":1}\n{"id":2,"name":"b"}'),
                         [["name"], [""], ["b"]])
        self.assertEqual(self.table(*convert("jsonl", "csv"), "-f", "id", stdin=b""), [["id"]])

    def test_paths_as_columns(self) -> None:
        paths = "spares[k].price,items.name,items[0].sizes[1],items.sizes,barter.price,id"
        self.assertEqual(self.of_order("--fields", paths),
                         [paths.split(","), ["-2", '["x",""]', "2", "[[1,2],[]]", "", "-7"]])
        self.assertEqual(self.of_order("--fields", "items.price")[1], ["[1.5,null]"])
        self.refuses(2, "the nearest is name", *convert("text", "csv"), "-f", "nmae")

    def test_a_row_for_each_element(self) -> None:
        self.assertEqual(self.of_order("--rows", "items"),
                         [["name", "price", "sizes"], ["x", "1.5", "[1,2]"], ["", "", "[]"]])
        self.assertEqual(self.of_order("--rows", "items", "-f", "price,items.name"),
                         [["price", "items.name"], ["1.5", "x"], ["", ""]])
        self.assertEqual(self.of_order("--rows", "items.sizes"), [["sizes"], ["1"], ["2"]])
        self.assertEqual(self.of_order("--rows", "spares", "-f", "key,value.price"),
                         [["key", "value.price"], ["k", "-2"]])

    def test_formulas_stay_text(self) -> None:
        for text in "=1+1", "+1", "-1", "@x", "\t=1", "\r=1", " =1", "'=1", "\uff1d1":
            line = json.dumps({"id": -1, "name": text}).encode()
            self.assertEqual(self.table(*convert("json", "csv"), "-f", "id,name", stdin=line)[1],
                             ["-1", "'" + text])
        self.assertEqual(self.table(*EXAMPLES, stdin=example(**{"=a": [b"=b"]})),
                         [["'=a"], ["'=b"]])

    def test_features_are_columns(self) -> None:
        rows = (example(fare=[3.25], ids=[1, -2**63], tag=[b"caf\xc3\xa9"]) +
                example(ids=[5], tag=[b"\xff", b"a"]) + example(tag=[b"[1]"]))
        self.assertEqual(self.table(*EXAMPLES, stdin=rows), [
            ["fare", "ids", "tag"], ["3.25", f"[1,{-2**63}]", "café"],
            ["", "5", '["base64:/w==","a"]'], ["", "", '["[1]"]']])
        self.assertEqual(self.table(*EXAMPLES, "-f", "ids,features.feature[fare]", stdin=rows)[:2],
                         [["ids", "features.feature[fare]"], [f"[1,{-2**63}]", "3.25"]])

    def test_a_late_column_is_an_error(self) -> None:
        rows = example(a=[1]) + example(a=[2], b=[3])
        self.refuses(1, 'record 2: the feature "b" has no column', *EXAMPLES, stdin=rows)
        self.assertEqual(self.outcome(*EXAMPLES, "-f", "b,c", stdin=rows), (
            0, b"b,c\n,\n3,\n", 'wirespan: warning: no record has the feature "c"\n'))

    def test_a_path_into_a_damaged_any_is_an_error(self) -> None:
        order = self.order('id: 1 note { type_url: "t/shop.Item" value: "\\377" }')
        for target in "csv", "text":
            words = [*convert("binary", target), "--fields"]
            self.refuses(1, "holds no valid shop.Item", *words, "note.price", stdin=order)
            self.assertIn(b"t/shop.Item", self.output(*words, "note.type_url", stdin=order))

    def test_unknown_fields_do_not_vanish(self) -> None:
        order = b"\x08\x01\x1a\x02\x78\x01"
        words = convert("binary", "csv")
        for more in list[str](), ["--rows", "items"], ["-f", "items"], ["-f", "items[0]"]:
            self.refuses(1, "field items.15", *words, *more, stdin=order)
            self.output(*words, *more, "--drop-unknown", stdin=order)
        self.assertEqual(self.table(*words, "-f", "id", stdin=order), [["id"], ["1"]])


if __name__ == "__main__":
    unittest.main(verbosity=2)
