"""The rows of each suite, in words, and the ratios that they aim for."""

from dataclasses import dataclass

# A ratio is against the fastest of a tuple of libraries.
BEST = ("libprotobuf", "upb")
LIBPROTOBUF = ("libprotobuf",)
PROTOZERO = ("protozero",)


@dataclass(frozen=True)
class Goal:
    row: str
    work: str
    against: tuple[str, ...] = BEST
    mean: float = 0  # for the geometric mean; 0 is no target
    lowest: float = 0  # for every input
    inputs: str = ""  # a regular expression, for a kind that `work` names


# A row whose peers are timed in another; see harness/second_rows.hpp.
PEER_ROWS = {"accessors": "read", "skip": "ops"}

ROW_TITLES = {
    "read": "Every field, with `read`",
    "decode": "Decode, fully checked",
    "accessors": "Decode, then every accessor",
    "peek": "Every field, with `peek`",
    "encode": "Encode a message built from values",
    "build": "Build from values and encode",
    "edit": "Decode, change one field, encode",
    "array": "Decode into an array",
    "rename": "Rename one node, from bytes to bytes",
    "ops": "The `op` of every node, with `peek`",
    "skip": "The `op` of every node, with a skipping `read`",
    "features": "Five features of each Example in a TFRecord file",
    "spans": "Write spans from plain values",
    "to-text": "Print text format",
    "from-text": "Parse text format",
    "to-json": "Print JSON",
    "from-json": "Parse JSON",
}


def goal(row: str, against: tuple[str, ...] = BEST, mean: float = 0,
         lowest: float = 0) -> Goal:
    return Goal(row, ROW_TITLES[row], against, mean, lowest)


GOALS = {
    "five": [
        goal("read", mean=3.5),
        goal("read", PROTOZERO, mean=1.2),
        goal("decode", mean=3.5),
        goal("accessors", mean=2.5, lowest=1.3),
        goal("build", mean=2.5),
        goal("build", PROTOZERO, mean=1.5),
        goal("edit", mean=3)],
    "corpus": [
        goal("read", mean=5, lowest=3),
        goal("read", PROTOZERO, mean=1.6, lowest=1.25),
        goal("decode", mean=6, lowest=2),
        goal("accessors", mean=2.2, lowest=1.3),
        goal("peek", PROTOZERO),
        goal("encode", mean=2.2, lowest=1.2)],
    "packed": [
        Goal("array", "Packed varints into an array", mean=3, inputs="^int"),
        Goal("accessors", "Packed varints by range-for", inputs="^int"),
        Goal("encode", "Packed varints out", mean=2, inputs="^int"),
        Goal("array", "Packed floats into an array", inputs="floats"),
        Goal("accessors", "Packed floats by range-for", inputs="floats"),
        Goal("encode", "Packed floats out", inputs="floats"),
        Goal("decode", "Non-ASCII text in", inputs="European|Asian"),
        Goal("encode", "Non-ASCII text out", inputs="European|Asian")],
    "tasks": [
        goal("rename", mean=4),
        goal("ops", PROTOZERO, mean=1, lowest=0.85),
        goal("skip", PROTOZERO, mean=1, lowest=0.85),
        goal("features", LIBPROTOBUF, mean=7),
        goal("spans", LIBPROTOBUF, lowest=3),
        goal("spans", PROTOZERO, lowest=1.5)],
    "formats": [
        goal(row, LIBPROTOBUF, lowest=2)
        for row in ("to-text", "from-text", "to-json", "from-json")],
    "own": [
        goal("read"), goal("read", PROTOZERO), goal("decode"),
        goal("accessors"), goal("peek", PROTOZERO), goal("encode")],
}
