"""gdb's pretty-printers for wirespan: see docs/debugging.md.

They only read memory, so they work on a core dump. Any of it may be garbage, so each `print` has
a budget, and a part that cannot be read shows why in its place.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
import itertools
import re
import struct
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Tuple

gdb: Any = importlib.import_module("gdb")
Value = Any  # a gdb.Value
Type = Any  # a gdb.Type
Shown = Any  # finished text, a gdb.Value that gdb can format, or a Group
Children = Iterator[Tuple[Any, Shown]]  # each with its name or its key
Range = Tuple[int, int]  # of addresses

ABSENT = "absent"
MOST_CHILDREN = 10_000  # for one value, unless `print elements` asks for more
MOST_RECORDS = 500_000
MOST_LEVELS = 100
LONGEST_TEXT = 1 << 20  # even with `print elements unlimited`
PAGE = 4096


class Unreadable(Exception):
    """Says why the rest of a value is not shown."""


class Group(NamedTuple):
    """A message, list or map, whose children are read only when gdb asks for them."""

    hint: str | None  # gdb's: "array", "map", or None for named members
    children: Callable[[], Children]
    identity: object = None  # equal for the same struct in memory, to find cycles


def listed(elements: Callable[[], Iterable[Shown]]) -> Group:
    return Group("array", lambda: ((f"[{i}]", each) for i, each in enumerate(elements())))


# Types and values, by the names in the debug information.

def plain(of: Type) -> Type:
    return of.strip_typedefs().unqualified()


def library_name(of: Type) -> str:
    """Such as "Lazy" or "PathError"; empty for a type that is not the library's."""
    return short_name(of.strip_typedefs().name or "")


@functools.lru_cache(maxsize=4096)
def short_name(name: str) -> str:
    found = re.fullmatch(r"wirespan::\w+::(?:detail::)?(\w+)(<.*>)?", name)
    return found[1] if found else ""


def namespace_of(of: Type) -> str:
    """The inline namespace of the release that a type of the library belongs to."""
    return "::".join(plain(of).name.split("::")[:2])


def data_members(of: Type) -> Iterator[Any]:
    """With those of bases and of anonymous unions."""
    for field in plain(of).fields():
        if field.is_base_class or not field.name:
            yield from data_members(field.type)
        elif hasattr(field, "bitpos"):
            yield field


def has_member(of: Type, name: str) -> bool:
    return any(field.name == name for field in data_members(of))


def at(address: int, of: Type) -> Value:
    return gdb.Value(address).cast(of.pointer()).dereference()


def reinterpreted(array: Value, of: Type) -> Value:
    """The object that lies in an array of unsigned numbers."""
    # Never ask an array for its address: if it has none, gdb calls the program's malloc.
    if array[0].address is not None:
        return at(int(array[0].address), of)
    width = array.type.target().sizeof
    words = [int(array[i]) for i in range(array.type.sizeof // width)]
    big = "big" in gdb.execute("show endian", to_string=True)
    return gdb.Value(b"".join(w.to_bytes(width, "big" if big else "little") for w in words), of)


def is_gnu_string(of: Type) -> bool:
    return (plain(of).name or "").startswith("std::__cxx11::basic_string<char,")


def size_of(of: Type) -> int:
    """clang leaves out the definition of libstdc++'s string, whose layout is fixed."""
    return int(of.sizeof or is_gnu_string(of) and 2 * of.pointer().sizeof + 16)


def enumerator(of: Type, number: int) -> str:
    names = (field.name for field in plain(of).fields() if field.enumval == number)
    return str(next(names, number)).rpartition("::")[2]


def alternative_of(of: Type) -> tuple[int, str]:
    """The field number and the type's name of a oneof's member. They come from the name of its own
    type, which is all that clang may give."""
    found = re.search(r"\)(\d+), (.*?), wirespan::\w+::detail::Constant<", plain(of).name)
    if not found:
        raise Unreadable("incomplete type")
    return int(found[1]), found[2]


def string_range(value: Value) -> Range | None:
    """The characters of a string or a view; None if its layout is not known."""
    of = plain(value.type)
    if library_name(of) == "Bytes":
        return string_range(value["text_"])
    if is_gnu_string(of) and not of.fields():
        words = value.address.cast(gdb.lookup_type("void").pointer().pointer())
        return int(words[0]), int(words[0]) + int(words[1])
    if is_gnu_string(of):
        first = int(value["_M_dataplus"]["_M_p"])
        return first, first + int(value["_M_string_length"])
    for data, size in ("_M_str", "_M_len"), ("__data_", "__size_"):
        if has_member(of, data):
            return int(value[data]), int(value[data]) + int(value[size])
    return None


def span_elements(span: Value) -> Iterator[Value]:
    gnu = has_member(span.type, "_M_ptr")
    first = span["_M_ptr" if gnu else "__data_"]
    size = span["_M_extent"]["_M_extent_value"] if gnu else span["__size_"]
    return (first[i] for i in range(int(size)))


def escaped(data: bytes, as_text: bool) -> str:
    """Only text may keep characters outside ASCII, and only those that the terminal has."""
    charset = gdb.host_charset() if hasattr(gdb, "host_charset") else ""
    encoding = "utf-8" if as_text and charset.upper() == "UTF-8" else "ascii"
    special = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return "".join(
        special.get(c) or (c if c.isprintable() else "".join(
            f"\\{byte:03o}" for byte in c.encode(encoding, "surrogateescape")))
        for c in data.decode(encoding, "surrogateescape"))


# Schemas, from the descriptors in the program.

class Kind(NamedTuple):
    """How one value lies on the wire."""

    type: str  # an enumerator of FieldType
    group: bool = False
    closed: bool = False
    names: Callable[[], dict[int, str]] = dict  # of an enum's values
    fields: Callable[[], dict[int, Field]] = dict  # of a message

    @property
    def wire_type(self) -> int:
        if self.type in ("string", "bytes", "message"):
            return GROUP if self.group else DELIMITED
        if self.type.startswith(("fixed", "sfixed", "float")):
            return FIXED32 if self.type.endswith("32") else FIXED64
        return VARINT

    def takes(self, record: Record, repeated: bool) -> bool:
        packed = repeated and self.wire_type != GROUP and record.wire_type == DELIMITED
        return packed or record.wire_type == self.wire_type

    def admits(self, bits: int) -> bool:
        return not self.closed or self.type != "enumeration" or signed(bits, 32) in self.names()


class Field(NamedTuple):
    name: str
    shape: str  # an enumerator of Shape
    oneof: str
    kind: Kind


once = functools.lru_cache(maxsize=None)


def rules_of(rules: Value) -> set[str]:
    return {field.name.rpartition("::")[2] for field in plain(rules.type).fields()
            if field.enumval & int(rules)}


def find_descriptor(message: Type, namespace: str) -> Value:
    """None if the program has no code that needs it."""
    for home in "Schema", "detail::ByHand":
        name = f"{namespace}::{home}<{plain(message).name}>::descriptor"
        symbol = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
        if symbol is not None and symbol.value().address is not None:
            return symbol.value()
    return None


# Bytes on the wire.

VARINT, FIXED64, DELIMITED, GROUP, END_GROUP, FIXED32 = range(6)


class Record(NamedTuple):
    number: int
    wire_type: int
    begin: int
    payload: Range
    end: int


def signed(bits: int, width: int) -> int:
    return (bits + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def number_of(bits: int, kind: Kind) -> Shown:
    width = 64 if kind.type.endswith("64") else 32
    if kind.type == "boolean":
        return "true" if bits else "false"
    bits %= 1 << width
    if kind.type == "enumeration":
        return kind.names().get(signed(bits, 32), str(signed(bits, 32)))
    if kind.type.startswith("float"):
        code, name = ("<d", "double") if width == 64 else ("<f", "float")
        real = struct.unpack(code, bits.to_bytes(width // 8, "little"))[0]
        return gdb.Value(real).cast(gdb.lookup_type(name))
    if kind.type.startswith("sint"):
        return gdb.Value(bits >> 1 ^ -(bits & 1))
    return gdb.Value(signed(bits, width) if kind.type.startswith(("int", "sfixed")) else bits)


def print_elements() -> int | None:
    """None if unlimited. Only a newer gdb tells of `print -elements`, and only while it prints."""
    limit = (gdb.print_options()["max_elements"] if hasattr(gdb, "print_options")
             else gdb.parameter("print elements"))
    return limit if limit and 0 < limit < 1 << 31 else None


class Memory:
    """What one `print` has read of the program, and how much more it may read."""

    def __init__(self) -> None:
        self.children_left = max(MOST_CHILDREN, 50 * (print_elements() or MOST_CHILDREN // 5))
        self.records_left = max(MOST_RECORDS, self.children_left)
        self.pages: dict[int, bytes] = {}

    def byte(self, address: int) -> int:
        page, offset = divmod(address, PAGE)
        if page not in self.pages:
            try:
                self.pages[page] = self.read(page * PAGE, PAGE)
            except gdb.MemoryError:  # A small device, or a section of a file, may end inside it.
                self.pages[page] = b""
        return self.pages[page][offset] if self.pages[page] else self.read(address, 1)[0]

    @staticmethod
    def read(address: int, size: int) -> bytes:
        return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""

    def c_string(self, address: int) -> str:
        letters = itertools.takewhile(bool, map(self.byte, range(address, address + 1000)))
        return bytes(letters).decode("ascii", "replace") if address else ""

    def quoted(self, text: Range, as_text: bool) -> str:
        size = min(text[1] - text[0], print_elements() or LONGEST_TEXT, LONGEST_TEXT)
        self.children_left -= size // 200
        cut = "..." if size < text[1] - text[0] else ""
        return f'"{escaped(self.read(text[0], size), as_text)}"{cut}'

    def identity(self, text: Range) -> object:
        """Equal for equal keys of a map."""
        size = text[1] - text[0]
        self.spend(size // 200)
        return self.read(text[0], size)

    def spend(self, records: int = 1) -> None:
        self.records_left -= records
        if self.records_left < 0:
            raise Unreadable("too much to read")


class Wire:
    """Shows encoded bytes as a decoder would read them."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.known: dict[int, dict[int, Field]] = {}

    def name(self, view: Value) -> str:
        begin, end = string_range(view) or (0, 0)
        return escaped(self.memory.read(begin, min(end - begin, PAGE)), as_text=False)

    def fields_of(self, descriptor: Value) -> dict[int, Field]:
        if descriptor is None:
            return {}
        if (address := int(descriptor.address)) not in self.known:
            fields = itertools.islice(span_elements(descriptor["fields"]), 1 << 16)
            self.known[address] = {int(each["number"]): self.field_of(each) for each in fields}
        return self.known[address]

    def field_of(self, field: Value) -> Field:
        def names() -> dict[int, str]:
            if not field["enumeration"]:
                return {}
            values = itertools.islice(span_elements(field["enumeration"]["values"]), 1 << 16)
            return {int(each["number"]): self.name(each["name"]) for each in reversed([*values])}

        rules = rules_of(field["rules"])
        kind = Kind(enumerator(field["type"].type, int(field["type"])), "group" in rules,
                    "closed" in rules, once(names),
                    once(lambda: self.fields_of(field["layout"]["message"].dereference())))
        return Field(self.name(field["name"]), enumerator(field["shape"].type, int(field["shape"])),
                     self.memory.c_string(int(field["oneof"])), kind)

    def kind_of(self, of: Type, rules: set[str], namespace: str) -> Kind:
        """For the values of a member, from its template's arguments."""
        of = plain(of)
        if of.code == gdb.TYPE_CODE_ENUM:
            return Kind("enumeration", closed="closed" in rules, names=once(lambda: {
                each.enumval: each.name.rpartition("::")[2] for each in reversed(of.fields())}))
        if of.code == gdb.TYPE_CODE_BOOL:
            return Kind("boolean")
        if of.code == gdb.TYPE_CODE_FLT:
            return Kind(f"float{8 * of.sizeof}")
        if of.code == gdb.TYPE_CODE_INT:
            unsigned = "unsigned" in of.name
            family = ("sint" if "zigzag" in rules else
                      ("fixed" if unsigned else "sfixed") if "fixed" in rules else
                      "uint" if unsigned else "int")
            return Kind(f"{family}{8 * of.sizeof}")
        if library_name(of) in ("String", "Bytes"):
            return Kind(library_name(of).lower())
        return Kind("message", fields=once(lambda: self.fields_of(find_descriptor(of, namespace))))

    def varint(self, begin: int, end: int) -> tuple[int, int]:
        """Its value, and the address after it."""
        bits = 0
        for place, address in enumerate(range(begin, min(end, begin + 10))):
            byte = self.memory.byte(address)
            bits |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                return bits % (1 << 64), address + 1
        raise Unreadable("invalid bytes")

    def record(self, begin: int, end: int) -> Record:
        """The tag of a group counts as a record with no payload here."""
        self.memory.spend()
        tag, first = self.varint(begin, end)
        wire_type = tag & 7
        if wire_type == VARINT:
            size = self.varint(first, end)[1] - first
        elif wire_type == DELIMITED:
            size, first = self.varint(first, end)
        else:
            size = {FIXED64: 8, FIXED32: 4}.get(wire_type, 0)
        if tag < 8 or wire_type > FIXED32 or first + size > end:
            raise Unreadable("invalid bytes")
        return Record(tag >> 3, wire_type, begin, (first, first + size), first + size)

    def records(self, *ranges: Range) -> Iterator[Record]:
        for begin, end in ranges:
            while begin < end:
                record = last = self.record(begin, end)
                depth = int(record.wire_type == GROUP)
                while depth:
                    last = self.record(last.end, end)
                    depth += (last.wire_type == GROUP) - (last.wire_type == END_GROUP)
                if record.wire_type == GROUP:
                    record = record._replace(payload=(record.end, last.begin), end=last.end)
                if record.wire_type != END_GROUP:
                    yield record
                begin = record.end

    def nested(self, within: Range, tags: list[tuple[int, int]]) -> Iterator[Record]:
        for record in self.records(within):
            if not tags:
                yield record
            elif record[:2] == tags[0]:
                yield from self.nested(record.payload, tags[1:])

    def view_records(self, view: Value) -> Iterator[Record]:
        """Every record from a view's first one on, through all fragments if it is split."""
        begin, meta = int(view["data"]), int(view["meta"])
        rest = begin, begin + int(view["size"])
        anchor = begin + (meta >> 1)
        tags: list[tuple[int, int]] = []
        later: list[Range] = []  # what follows the enclosing record, at each level
        while meta & 1:
            record = next((each for each in self.records(rest) if each.payload[1] >= anchor), None)
            if record is None or len(tags) > MOST_LEVELS:
                raise Unreadable("invalid bytes")
            if record.payload[0] == anchor:
                rest = record.begin, rest[1]
                break
            tags.append(record[:2])
            later.append((record.end, rest[1]))
            rest = record.payload
        yield from self.records(rest)
        for level in reversed(range(len(tags))):
            yield from self.nested(later[level], tags[level:])

    def field_records(self, view: Value, kind: Kind) -> Iterator[Record]:
        """Those of the field that a view begins with."""
        first = None
        for record in self.view_records(view):
            first = first or record
            if record.number == first.number and (
                    record.wire_type == first.wire_type if kind.type == "message"
                    else kind.takes(record, repeated=True)):
                yield record

    def numbers(self, record: Record, kind: Kind) -> Iterator[int]:
        """The bits of a record's one number, or of each in a packed run."""
        begin, end = record.payload
        while begin < end:
            self.memory.spend()
            if kind.wire_type == VARINT:
                bits, begin = self.varint(begin, end)
            else:
                size = 4 if kind.wire_type == FIXED32 else 8
                bits = int.from_bytes(self.memory.read(begin, size), "little")
                begin += size
            yield bits

    def last_number(self, records: list[Record], kind: Kind) -> int:
        return next(self.numbers(records[-1], kind)) if records else 0

    def single(self, records: list[Record], kind: Kind) -> Shown:
        """The last value, or the merged message; with no records, the default."""
        if kind.type == "message":
            return self.message(lambda: [each.payload for each in records], kind)
        if kind.wire_type == DELIMITED:
            return self.memory.quoted(records[-1].payload if records else (0, 0),
                                      kind.type == "string")
        return number_of(self.last_number(records, kind), kind)

    def elements(self, records: Iterable[Record], kind: Kind) -> Iterator[Shown]:
        for record in records:
            if kind.wire_type in (DELIMITED, GROUP):
                yield self.single([record], kind)
            else:
                yield from (number_of(bits, kind) for bits in self.numbers(record, kind)
                            if kind.admits(bits))

    def entry_part(self, entry: Record, number: int, kind: Kind) -> list[Record]:
        return [each for each in self.records(entry.payload)
                if each.number == number and kind.takes(each, repeated=False)]

    def admits_entry(self, entry: Record, value: Kind) -> bool:
        return not value.closed or value.type != "enumeration" or all(
            value.admits(self.last_number([each], value))
            for each in self.entry_part(entry, 2, value)[-1:])

    def entries(self, records: Iterable[Record], key: Kind, value: Kind) -> Children:
        last: dict[object, Record] = {}
        for entry in records:
            if self.admits_entry(entry, value):
                keys = self.entry_part(entry, 1, key)
                same = (self.memory.identity(keys[-1].payload if keys else (0, 0))
                        if key.type == "string" else str(self.single(keys, key)))
                last.pop(same, None)
                last[same] = entry
        for entry in last.values():
            yield (self.single(self.entry_part(entry, 1, key), key),
                   self.single(self.entry_part(entry, 2, value), value))

    @staticmethod
    def entry_kinds(field: Field) -> tuple[Kind, Kind]:
        parts = field.kind.fields()
        return parts[1].kind, parts[2].kind._replace(closed=field.kind.closed)

    def owner(self, record: Record, fields: dict[int, Field]) -> Field | None:
        """None if the whole record is an unknown field."""
        field = fields.get(record.number)
        if field is None or not field.kind.takes(record, field.shape == "repeated"):
            return None
        if field.shape == "map":
            return field if self.admits_entry(record, self.entry_kinds(field)[1]) else None
        if field.kind.closed and not any(map(field.kind.admits, self.numbers(record, field.kind))):
            return field if record.payload[0] == record.payload[1] else None
        return field

    def unknown(self, records: Iterable[Record], fields: dict[int, Field]) -> Children:
        """Each with its number. A closed enum's undeclared values are among them."""
        raw = {VARINT: "uint64", FIXED64: "fixed64", FIXED32: "fixed32", DELIMITED: "bytes"}
        for record in records:
            field = fields.get(record.number)
            if (field and field.kind.closed and field.shape == "repeated"
                    and field.kind.takes(record, repeated=True)):
                yield from ((str(record.number), gdb.Value(bits))
                            for bits in self.numbers(record, field.kind)
                            if not field.kind.admits(bits))
            elif self.owner(record, fields) is None:
                yield str(record.number), self.single(
                    [record], Kind(raw.get(record.wire_type, "message")))

    def member(self, field: Field, records: list[Record]) -> Shown:
        kind = field.kind
        if field.shape == "map":
            return Group("map", lambda: self.entries(records, *self.entry_kinds(field)))
        if field.shape == "repeated":
            if next(self.elements(records, kind), None) is None:
                return ABSENT
            return listed(lambda: self.elements(records, kind))
        begin, end = records[-1].payload
        if field.shape == "implicit" and (
                begin == end if kind.wire_type == DELIMITED
                else self.last_number(records, kind) == 0):
            return ABSENT
        shown = self.single(records, kind)
        return Group(None, lambda: iter([(field.name, shown)])) if field.oneof else shown

    def message(self, fragments: Callable[[], list[Range]], kind: Kind) -> Group:
        def children() -> Children:
            fields = kind.fields()
            found: dict[int, list[Record]] = {}
            active: dict[str, int] = {}
            doubtful = []
            for record in self.records(*fragments()):
                field = self.owner(record, fields)
                if field is None or field.kind.closed:
                    doubtful.append(record)
                if field is None:
                    continue
                if field.oneof:
                    if active.setdefault(field.oneof, record.number) != record.number:
                        del found[active[field.oneof]]
                    active[field.oneof] = record.number
                found.setdefault(record.number, []).append(record)
            for number in sorted(found):
                shown = self.member(fields[number], found[number])
                if shown is not ABSENT:
                    yield fields[number].oneof or fields[number].name, shown
            if next(self.unknown(doubtful, fields), None):
                yield "unknown_fields", Group("map", lambda: self.unknown(doubtful, fields))
        return Group(None, children)


# Errors.

CAUSES = {
    "ok": "no error",
    "invalid_varint": "varint longer than 10 bytes",
    "invalid_packed": "packed bytes that are not a whole number of values",
    "invalid_utf8": "invalid UTF-8",
    "unmatched_group": "end-group tag without its start",
    "too_deep": "nesting past the depth limit",
    "too_large": "size past the limit",
    "too_fragmented": "too many split or superseded sub-messages",
    "buffer_in_use": "the message refers to bytes inside the output buffer",
    "io_failure": "input or output failed",
    "writer_busy": "a writer was used while its sub-message was open",
}  # The other codes read as their names.


class PackedDetails:
    """Reads the format of the class of this name, in internal/base/error_details.hpp."""

    KEPT_STEPS = 8
    KEPT_MISSING = 6
    LETTERS = "\0abcdefghijklmnopqrstuvwxyz_.~??"
    OTHER_LETTER = 31

    def __init__(self, array: Value, memory: Memory) -> None:
        self.bits = sum((int(array[i]) & 0xFF) << 8 * i for i in range(array.type.sizeof))
        self.at = 0
        self.memory = memory
        self.copied = False

    def take(self, count: int) -> int:
        self.at += count
        return self.bits >> self.at - count & (1 << count) - 1

    def number(self) -> int:
        return self.take(self.take(7))

    def name(self) -> str:
        if not self.take(1):
            return ""
        if not self.copied:
            return self.memory.c_string(self.number())
        self.take(-self.at % 8 + 8)
        return "".join(chr(self.take(8)) if place == self.OTHER_LETTER else self.LETTERS[place]
                       for place in iter(lambda: self.take(5), 0))

    def path(self, steps: int) -> str:
        text = ""
        for i in range(min(steps, self.KEPT_STEPS)):
            name, index = self.name(), self.number() - 1
            if i:
                text += "..." if i == self.KEPT_STEPS // 2 and steps > self.KEPT_STEPS else "."
            text += str(index) if not name else name if index < 0 else f"{name}[{index}]"
        return text

    def after_cause(self) -> str:
        """The rest of what `Error::message` gives."""
        offset, needed = self.number() - 1, self.number()
        subject, hint = self.memory.c_string(self.number()), self.memory.c_string(self.number())
        steps, missing = self.number(), self.number()
        self.copied = bool(self.take(1))
        type_name = self.name()
        if type_name and not self.copied:
            type_name = type_name[:self.number()]
        path = self.path(steps)
        names = ", ".join(self.name() for _ in range(min(missing, self.KEPT_MISSING)))
        parts = [(subject, f" {subject}"), (type_name, f" {type_name}"),
                 (missing, f" field{'s' * (missing > 1)} {names}"),
                 (missing > self.KEPT_MISSING, f" and {missing - self.KEPT_MISSING} more"),
                 (needed, f": {needed} bytes are needed"), (offset >= 0, f" at byte {offset}"),
                 (steps, f", in {path}"), (hint, f" ({hint})")]
        return "".join(text for wanted, text in parts if wanted)


# Objects in memory.

def is_wire(view: Value) -> bool:
    return bool(int(view["meta"]) & 5)


class Objects:
    """Shows the library's types, and the structs that are made of them."""

    def __init__(self) -> None:
        self.memory = Memory()
        self.wire = Wire(self.memory)

    def show(self, value: Value) -> Shown:
        """A failure stays in its place, so that the members beside it still show."""
        try:
            if value.is_optimized_out:
                return value
            if method := method_for(value.type):
                return method(self, value)
            of = plain(value.type)
            if of.code == gdb.TYPE_CODE_ENUM:
                return enumerator(of, int(value))
            if is_gnu_string(of):
                return self.text(value)
            if re.match(r"std::(__1::)?vector<", of.name or ""):
                return self.vector(value)
            return value
        except Exception as error:
            return failure(error)

    def is_blank(self, value: Value) -> bool:
        """True for a number that is zero, and for the members that are no fields."""
        of, name = plain(value.type), library_name(value.type)
        if of.code == gdb.TYPE_CODE_FLT:
            return struct.pack("d", float(value)) == bytes(8)
        if of.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM):
            return int(value) == 0
        return name in ("MutableRecursive", "MovesApart")

    def message(self, value: Value) -> Shown:
        def children() -> Children:
            for field in data_members(value.type):
                member = value[field.name]
                if not member.is_optimized_out and self.is_blank(member):
                    continue
                shown = self.show(member)
                empty = isinstance(shown, str) and shown in (ABSENT, "{}", '""')
                if not empty or shown != ABSENT and library_name(field.type) in (
                        "Optional", "MutableText"):
                    yield field.name, shown

        if not plain(value.type).fields():
            return value
        address = value.address
        return Group(None, children, address and (int(address), plain(value.type).name))

    def element(self, value: Value) -> Shown:
        """A struct in a list or a map is a message, even with no member that says so."""
        of = plain(value.type)
        foreign = not library_name(of) and not (of.name or "").startswith("std::")
        is_message = foreign and of.code == gdb.TYPE_CODE_STRUCT
        return self.message(value) if is_message else self.show(value)

    def array(self, first: int, count: int, of: Type) -> Shown:
        if count == 0:
            return "{}"
        if count < 0 or not size_of(of):
            raise Unreadable("invalid size" if count < 0 else "incomplete type")
        return listed(lambda: (self.element(self.readable(first + i * size_of(of), of))
                               for i in range(count)))

    def readable(self, address: int, of: Type) -> Value:
        """Fails at once for a wild pointer, and not once for each member behind it."""
        self.memory.byte(address)
        return at(address, of)

    def pair(self, address: int, key: Type, value: Type) -> tuple[Value, Value]:
        """Debug information often lacks the type of a map's entry, so this lays one out."""
        offset = size_of(key) + -size_of(key) % (value.alignof or value.pointer().sizeof)
        return self.readable(address, key), at(address + offset, value)

    def text(self, value: Value) -> Shown:
        if (characters := string_range(value)) is None:
            return value
        return self.memory.quoted(characters, library_name(value.type) != "Bytes")

    def vector(self, value: Value) -> Shown:
        of = plain(value.type).template_argument(0)
        if has_member(value.type, "_M_impl"):
            first, last = value["_M_impl"]["_M_start"], value["_M_impl"]["_M_finish"]
        elif has_member(value.type, "__end_"):
            first, last = value["__begin_"], value["__end_"]
        else:
            return value
        if plain(of).code != gdb.TYPE_CODE_BOOL:
            return self.array(int(first), (int(last) - int(first)) // (size_of(of) or 1), of)
        words, width = first["_M_p"], 8 * first["_M_p"].dereference().type.sizeof
        count = int(last["_M_p"] - words) * width + int(last["_M_offset"])
        return "{}" if count == 0 else listed(lambda: (
            "true" if int(words[i // width]) >> i % width & 1 else "false" for i in range(count)))

    def optional(self, value: Value) -> Shown:
        return self.show(value["value_"]) if value["present_"] else ABSENT

    def mutable_text(self, value: Value) -> Shown:
        return self.show(value["slot_"]["text"]) if value["slot_"]["present"] else ABSENT

    def pointee(self, address: Value, of: Type) -> Shown:
        return self.message(self.readable(int(address), of)) if int(address) else ABSENT

    def mutable_child(self, value: Value) -> Shown:
        return self.pointee(value["message_"], plain(value.type).template_argument(0))

    def kind(self, member: Value, argument: int, rules: int | None = None) -> Kind:
        of = plain(member.type)
        return self.wire.kind_of(
            of.template_argument(argument),
            set() if rules is None else rules_of(of.template_argument(rules)), namespace_of(of))

    def lazy(self, value: Value) -> Shown:
        view = value["view_"]
        if not is_wire(view):
            return self.pointee(view["data"], plain(value.type).template_argument(0))
        kind, begin = self.kind(value, 0), int(view["data"])
        if int(view["meta"]) & 1:
            return self.wire.message(
                lambda: [each.payload for each in self.wire.field_records(view, kind)], kind)
        return self.wire.message(lambda: [(begin, begin + int(view["size"]))], kind)

    def repeated(self, value: Value) -> Shown:
        view = value["view_"]
        if not is_wire(view):
            return self.array(int(view["data"]), int(view["size"]),
                              plain(value.type).template_argument(0))
        kind = self.kind(value, 0, 1)
        return listed(lambda: self.wire.elements(self.wire.field_records(view, kind), kind))

    def map(self, value: Value) -> Shown:
        view, of = value["view_"], plain(value.type)
        if is_wire(view):
            return Group("map", lambda: self.wire.entries(
                self.wire.field_records(view, Kind("message")),
                self.kind(value, 0, 2), self.kind(value, 1, 3)))

        def entries() -> Children:
            types = of.template_argument(0), of.template_argument(1)
            alignment = max(each.alignof for each in types)
            stride = sum(each.sizeof + -each.sizeof % alignment for each in types)
            last: dict[object, tuple[Value, Value]] = {}
            for i in range(int(view["size"])):
                self.memory.spend(10)
                key, held = self.pair(int(view["data"]) + i * stride, *types)
                text = string_range(key) if library_name(key.type) else None
                same = self.memory.identity(text) if text else int(key)
                last.pop(same, None)
                last[same] = key, held
            return ((self.show(key), self.element(held)) for key, held in last.values())
        return Group("map", entries) if view["size"] else "{}"

    def unknown_fields(self, value: Value) -> Shown:
        view = value["view_"]
        return "{}" if not is_wire(view) else Group("map", lambda: self.wire.unknown(
            self.wire.view_records(view), self.kind(value, 0).fields()))

    def mutable_unknown_fields(self, value: Value) -> Shown:
        held = value["value_"]["held_"]
        if not held:
            return "{}"
        if (text := string_range(held["bytes"])) is None:
            return held["bytes"]
        records = self.wire.records
        return "{}" if text[0] == text[1] else Group(
            "map", lambda: self.wire.unknown(records(text or (0, 0)), {}))

    def mutable_repeated(self, value: Value) -> Shown:
        storage, of = value["value_"], plain(value.type).template_argument(0)
        return "{}" if not storage["size"] else listed(lambda: (
            self.element(self.readable(int(storage["places"][i]), of))
            for i in range(int(storage["size"]))))

    def mutable_map(self, value: Value) -> Shown:
        tree, of = value["tree_"], plain(value.type)

        def entries() -> Children:
            node = tree["root_"]
            above: list[Value] = []
            for _ in range(int(tree["size_"])):
                while node and len(above) < MOST_LEVELS:
                    above.append(node)
                    node = node["children"][0]
                if node or not above:
                    raise Unreadable("invalid tree")
                node = above.pop()
                key, held = self.pair(
                    int(node + 1), of.template_argument(0), of.template_argument(1))
                yield self.show(key), self.element(held)
                node = node["children"][1]
        return Group("map", entries) if tree["size_"] else "{}"

    @staticmethod
    def oneof_state(member: Value) -> Value:
        """Of any member of an owning oneof."""
        detail = f"{namespace_of(member.type)}::detail"
        name = f"{detail}::BasicOneofValue<{detail}::CompiledOnce>"
        if member.address is not None:
            return at(int(member.address), gdb.lookup_type(name))
        return reinterpreted(member["bytes_"], gdb.lookup_type(name))

    def active_number(self, which: Value) -> int:
        if library_name(which.type) == "Which":
            return int(which["storage_"]["number"]) % (1 << 32)
        return int(self.oneof_state(which)["number_"])

    def which(self, value: Value) -> Shown:
        return enumerator(plain(value.type).template_argument(0), self.active_number(value))

    def alternative(self, value: Value) -> Shown:
        of = plain(value.type)
        if int(value["number_"]) % (1 << 32) != int(of.template_argument(0)):
            return ABSENT
        return self.show(reinterpreted(value["words_"], of.template_argument(1)))

    def mutable_alternative(self, value: Value) -> Shown:
        return self.held_by(self.oneof_state(value), value.type)

    def held_by(self, state: Value, alternative: Type) -> Shown:
        number, name = alternative_of(alternative)
        if int(state["number_"]) != number:
            return ABSENT
        room = state["rooms_"][int(state["active_"]) & 1]
        if name.startswith("std::"):
            return self.show(room["text"])
        held = gdb.lookup_type(name)
        if library_name(held) == "Mutable":
            return self.pointee(room["boxed"]["object"], held)
        return self.show(reinterpreted(room["bits"].cast(room["bits"].type.array(0)), held))

    def oneof(self, value: Value) -> Shown:
        which, *members = data_members(value.type)
        number = self.active_number(value[which.name])
        for field in members:
            if alternative_of(field.type)[0] == number:
                child = field.name, (
                    self.show(value[field.name]) if library_name(which.type) == "Which"
                    else self.held_by(self.oneof_state(value[which.name]), field.type))
                return Group(None, lambda: iter([child]))
        return ABSENT if number == 0 else f"<invalid case {number}>"

    def owned(self, value: Value) -> Shown:
        return self.message(value["message_"])

    def maybe(self, value: Value) -> Shown:
        return self.show(value["value_"]) if value["has_value_"] else ABSENT

    def result(self, value: Value) -> Shown:
        if value["has_value_"]:
            return self.show(value["value_"]) if has_member(value.type, "value_") else "success"
        return self.show(value["error_"])

    def error(self, value: Value) -> Shown:
        code = enumerator(value["code_"].type, int(value["code_"]))
        text = CAUSES.get(code, "unknown error" if code.isdigit() else code.replace("_", " "))
        if value["has_details_"]:
            text += PackedDetails(value["details_"]["bytes_"], self.memory).after_cause()
        return text if code == "ok" else f"error: {escaped(text.encode(), True)}"

    def path_error(self, value: Value) -> Shown:
        if int(value["code_"]) == 0:
            return CAUSES["ok"]
        if (text := string_range(value["message_"])) is None:
            return value["message_"]
        message = self.memory.read(text[0], min(text[1] - text[0], PAGE))
        return "error: " + re.sub(r'\\(["\\])', r"\1", escaped(message, True))


Method = Callable[[Objects, Value], Shown]
METHODS: dict[str, Method] = {
    "String": Objects.text, "Bytes": Objects.text, "Optional": Objects.optional,
    "Lazy": Objects.lazy, "Repeated": Objects.repeated, "Map": Objects.map,
    "UnknownFields": Objects.unknown_fields, "Which": Objects.which,
    "Alternative": Objects.alternative, "Mutable": Objects.message,
    "MutableText": Objects.mutable_text, "MutableChild": Objects.mutable_child,
    "MutableRepeated": Objects.mutable_repeated, "MutableMap": Objects.mutable_map,
    "MutableUnknownFields": Objects.mutable_unknown_fields, "MutableWhich": Objects.which,
    "MutableAlternative": Objects.mutable_alternative, "OwningOneof": Objects.oneof,
    "Owned": Objects.owned, "Maybe": Objects.maybe, "Result": Objects.result,
    "Error": Objects.error, "PathError": Objects.path_error,
}


def method_for(of: Type) -> Method | None:
    of = plain(of)
    if of.code not in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        return None
    if method := METHODS.get(library_name(of)):
        return method if of.fields() or method is Objects.mutable_alternative else None
    fields = [field for field in of.fields() if hasattr(field, "bitpos")]
    names = [library_name(field.type) for field in fields]
    if names[:1] == ["Which"] and of.code == gdb.TYPE_CODE_UNION:
        return Objects.oneof
    if names[:1] == ["PathError"] and library_name(of):
        return Objects.path_error
    for field, name in zip(fields, names):
        if name in ("UnknownFields", "MutableUnknownFields") and field.name == "unknown_fields":
            return Objects.message
    # A struct that discards unknown fields is known only by its descriptor.
    ours = next((field.type for field, name in zip(fields, names) if name), None)
    if ours is not None and find_descriptor(of, namespace_of(ours)) is not None:
        return Objects.message
    return None


# gdb's side.

def failure(error: Exception) -> str:
    return f"<{error}>" if isinstance(error, Unreadable) else f"<unreadable: {error}>"


class ValuePrinter:
    def __init__(self, show: Callable[[], Shown]) -> None:
        self.to_string = show


class GroupPrinter:
    def __init__(self, group: Group, memory: Memory, outer: tuple[object, ...] = ()) -> None:
        self.group = group
        self.memory = memory
        self.outer = outer
        self.started: Children | None = None

    def display_hint(self) -> str | None:
        return self.group.hint

    def to_string(self) -> str | None:
        """gdb would print nothing at all for a value without children."""
        rest = self.guarded()
        first = next(rest, None)
        self.started = itertools.chain([first] if first else [], rest)
        return None if first else "{}"

    def children(self) -> Children:
        started, self.started = self.started or self.guarded(), None
        for index, (name, shown) in enumerate(started):
            if self.group.hint == "map":
                yield f"[{2 * index}]", self.for_gdb(name)
                name = f"[{2 * index + 1}]"
            yield name, self.for_gdb(shown)

    def guarded(self) -> Children:
        try:
            for child in self.group.children():
                self.memory.children_left -= 1
                if self.memory.children_left < 0 and self.group.hint:
                    raise Unreadable("too much to show")
                yield child
        except Exception as error:
            yield "...", failure(error)

    def for_gdb(self, shown: Shown) -> Value:
        if isinstance(shown, Group):
            return self.inner(shown)
        # An editor would show a plain string as an array of characters.
        return Tickets.issue(ValuePrinter(lambda: shown)) if isinstance(shown, str) else shown

    def inner(self, group: Group) -> Value:
        outer = (*self.outer, self.group.identity)
        if group.identity and group.identity in outer:
            return self.for_gdb("<cycle>")
        if self.memory.children_left < 0 or len(outer) > MOST_LEVELS:
            return self.for_gdb("{...}")
        return Tickets.issue(GroupPrinter(group, self.memory, outer))


class Tickets:
    """gdb takes only values as children, and a message on the wire is none. So a child goes to gdb
    as a ticket, an array of bytes, for which `Printers` later gives the child's printer."""

    MARK = b"wirespan"
    printers: dict[int, ValuePrinter | GroupPrinter] = {}
    serials = itertools.count()

    @classmethod
    def issue(cls, printer: ValuePrinter | GroupPrinter) -> Value:
        serial = next(cls.serials)
        cls.printers[serial] = printer
        # gdb asks for the printer as soon as it has the child, so old tickets can go.
        cls.printers.pop(serial - MOST_CHILDREN, None)
        return gdb.Value(struct.pack("8sQ", cls.MARK, serial),
                         gdb.lookup_type("unsigned char").array(15))

    @classmethod
    def redeem(cls, array: Value) -> ValuePrinter | GroupPrinter | None:
        of = array.type
        if of.sizeof != 16 or of.target().name != "unsigned char" or array[0].address is not None:
            return None
        mark, serial = struct.unpack("8sQ", bytes(int(array[i]) for i in range(16)))
        return cls.printers.get(serial) if mark == cls.MARK else None


class Printers:
    name = "wirespan"
    enabled = True

    def __call__(self, value: Value) -> ValuePrinter | GroupPrinter | None:
        try:
            if value.type.code == gdb.TYPE_CODE_ARRAY:
                return Tickets.redeem(value)
            if method_for(value.type) is None or value.is_optimized_out:
                return None
        except (gdb.error, RuntimeError):
            return None
        objects = Objects()
        shown = objects.show(value)
        if isinstance(shown, Group):
            return GroupPrinter(shown, objects.memory)
        # It is shown anew, as the options of this `print` are not known yet.
        return ValuePrinter(lambda: Objects().show(value))


if __name__ == "__main__":
    # `source` shares one namespace among all scripts, where a later one could replace these names.
    spec: Any = importlib.util.spec_from_file_location("wirespan_printers", __file__)
    spec.loader.exec_module(importlib.util.module_from_spec(spec))
else:
    importlib.import_module("gdb.printing").register_pretty_printer(None, Printers(), replace=True)
