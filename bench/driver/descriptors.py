"""The little of a descriptor set that the generated readers need."""

from dataclasses import dataclass, field
from typing import Iterable, Iterator


@dataclass
class Node:
    """One message of protoc's text output."""

    values: dict[str, list[str]] = field(default_factory=dict)
    children: dict[str, list["Node"]] = field(default_factory=dict)

    def value(self, *path: str) -> str:
        """The scalar at a path of singular fields, or "" if absent."""
        if len(path) == 1:
            return self.values.get(path[0], [""])[0]
        return self.children.get(path[0], [Node()])[0].value(*path[1:])

    def each(self, name: str) -> list["Node"]:
        return self.children.get(name, [])


def parse_text(lines: Iterator[str]) -> Node:
    node = Node()
    for line in map(str.strip, lines):
        if line == "}":
            break
        name, colon, value = line.partition(": ")
        if colon:
            node.values.setdefault(name, []).append(value.strip('"'))
        else:
            node.children.setdefault(line[:-2], []).append(parse_text(lines))
    return node


@dataclass
class Field:
    name: str
    number: int
    kind: str  # as in a .proto file, or "enum", "message" or "group"
    message: str  # the full name of a message or group type
    repeated: bool
    has_presence: bool
    oneof: str


@dataclass
class Message:
    name: str
    package: str
    file: str
    fields: list[Field]
    is_map_entry: bool

    @property
    def local_name(self) -> str:
        return self.name.removeprefix(self.package + ".")

    def oneofs(self) -> dict[str, list[Field]]:
        groups: dict[str, list[Field]] = {}
        for member in self.fields:
            if member.oneof:
                groups.setdefault(member.oneof, []).append(member)
        return groups


def read_field(node: Node, parent: Node, file: Node) -> Field:
    def feature(name: str) -> str:
        path = ("options", "features", name)
        return node.value(*path) or file.value(*path)

    kind = node.value("type").removeprefix("TYPE_").lower()
    if kind == "message" and feature("message_encoding") == "DELIMITED":
        kind = "group"
    message = node.value("type_name")[1:] if kind != "enum" else ""
    index = node.value("oneof_index")
    oneof = ""
    if index and not node.value("proto3_optional"):
        oneof = parent.each("oneof_decl")[int(index)].value("name")
    implicit = (file.value("syntax") == "proto3"
                or feature("field_presence") == "IMPLICIT")
    return Field(node.value("name"), int(node.value("number")), kind, message,
                 repeated=node.value("label") == "LABEL_REPEATED",
                 has_presence=bool(message or index) or not implicit,
                 oneof=oneof)


class Schema:
    """The files and messages of a FileDescriptorSet in text format."""

    def __init__(self, text: str) -> None:
        self.imports: dict[str, list[str]] = {}
        self.messages: dict[str, Message] = {}
        for file in parse_text(iter(text.splitlines())).each("file"):
            self.imports.setdefault(file.value("name"),
                                    file.values.get("dependency", []))
            for message in file.each("message_type"):
                self._add(message, file.value("package"), file)

    def _add(self, node: Node, scope: str, file: Node) -> None:
        name = f"{scope}.{node.value('name')}".lstrip(".")
        fields = [read_field(each, node, file) for each in node.each("field")]
        self.messages[name] = Message(
            name, file.value("package"), file.value("name"),
            sorted(fields, key=lambda each: each.number),
            is_map_entry=node.value("options", "map_entry") == "true")
        for nested in node.each("nested_type"):
            self._add(nested, name, file)

    def map_entry(self, member: Field) -> Message | None:
        entry = self.messages.get(member.message)
        return entry if entry and entry.is_map_entry else None

    def reachable(self, roots: Iterable[str]) -> list[Message]:
        """The named messages and all that they can contain."""
        names = list(dict.fromkeys(roots))
        for name in names:
            for member in self.messages[name].fields:
                if member.message and member.message not in names:
                    names.append(member.message)
        return [self.messages[name] for name in sorted(names)]

    def files(self, roots: Iterable[str]) -> list[str]:
        """The files that declare the named messages, with their imports."""
        files = sorted({self.messages[name].file for name in roots})
        for file in files:
            files += [name for name in self.imports[file] if name not in files]
        return sorted(files)
