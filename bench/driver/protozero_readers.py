"""Writes, for protozero, the function that reads every field of a message.

Each is a switch over tags, as its users write by hand: with `pbf_reader`, or
where there are groups with the cursor of sides/protozero_groups.hpp.
"""

import readers
from descriptors import Field, Message, Schema
from readers import flat_name

WIRE_TYPES = {
    "string": "length_delimited", "bytes": "length_delimited",
    "message": "length_delimited",
    "float": "fixed32", "fixed32": "fixed32", "sfixed32": "fixed32",
    "double": "fixed64", "fixed64": "fixed64", "sfixed64": "fixed64"}

WIRE_NUMBERS = {"varint": 0, "fixed64": 1, "length_delimited": 2, "fixed32": 5}

# How the cursor named {0} gives a number of each type.
CURSOR_VALUES = {
    "bool": "{0}.varint() != 0",
    "int32": "static_cast<std::int32_t>({0}.varint())",
    "enum": "static_cast<std::int32_t>({0}.varint())",
    "int64": "{0}.varint()", "uint64": "{0}.varint()",
    "uint32": "{0}.varint32()",
    "sint32": "protozero::decode_zigzag32({0}.varint32())",
    "sint64": "protozero::decode_zigzag64({0}.varint())",
    "float": "{0}.fixed<float>()", "double": "{0}.fixed<double>()",
    "fixed32": "{0}.fixed<std::uint32_t>()",
    "sfixed32": "{0}.fixed<std::int32_t>()",
    "fixed64": "{0}.fixed<std::uint64_t>()",
    "sfixed64": "{0}.fixed<std::int64_t>()"}


def reader_body(schema: Schema, message: Message) -> list[str]:
    def case(member: Field, wire_type: str, statement: str) -> str:
        return (f"  case protozero::tag_and_type({member.number}U, protozero::"
                f"pbf_wire_type::{wire_type}): {statement}; break;")

    lines = ["protozero::pbf_reader m(in);",
             "while (m.next()) switch (m.tag_and_type()) {"]
    for member in message.fields:
        wire_type = WIRE_TYPES.get(member.kind, "varint")
        if member.message:
            child = flat_name(schema.messages[member.message])
            one = "" if message.is_map_entry else "1 + "
            added = f"{one}read_{child}(m.get_view())"
        elif wire_type == "length_delimited":
            added = "weigh(m.get_view())"
        else:
            added = f"weigh(m.get_{member.kind}())"
        lines.append(case(member, wire_type, f"sum += {added}"))
        if member.repeated and wire_type != "length_delimited":
            lines.append(case(
                member, "length_delimited",
                f"for (auto e : m.get_packed_{member.kind}()) sum += weigh("
                + ("e != 0)" if member.kind == "bool" else "e)")))
    return [*lines, "  default: m.skip();", "}"]


def cursor_cases(schema: Schema, message: Message) -> list[str]:
    def case(member: Field, wire_type: int, statement: str) -> str:
        return f"  case {member.number << 3 | wire_type}U: {statement}; break;"

    lines = []
    for member in message.fields:
        wire_type = WIRE_NUMBERS[WIRE_TYPES.get(member.kind, "varint")]
        if member.kind == "group":
            child = flat_name(schema.messages[member.message])
            closing = member.number << 3 | 4
            lines.append(
                case(member, 3, f"sum += 1 + group_{child}(m, {closing}U)"))
        elif member.message:
            child = flat_name(schema.messages[member.message])
            lines.append(case(member, 2, f"sum += 1 + read_{child}(m.view())"))
        elif value := CURSOR_VALUES.get(member.kind):
            add = f"sum += weigh({value})"
            lines.append(case(member, wire_type, add.format("m")))
            if member.repeated:
                lines.append(case(
                    member, 2, "for (Cursor run(m.view()); run.more();) "
                    + add.format("run")))
        else:
            lines.append(case(member, 2, "sum += weigh(m.view())"))
    return lines


def message_body(schema: Schema, message: Message) -> list[str]:
    if all(member.kind != "group" for member in message.fields):
        return reader_body(schema, message)
    return ["Cursor m(in);",
            "while (m.more()) switch (const auto tag = m.varint32()) {",
            *cursor_cases(schema, message), "  default: m.skip(tag);", "}"]


def group_body(schema: Schema, message: Message) -> list[str]:
    """It works on a copy of the cursor, which can stay in registers."""
    return ["Cursor m = outer;",
            "for (std::uint32_t tag; (tag = m.varint32()) != closing;) "
            "switch (tag) {",
            *cursor_cases(schema, message), "  default: m.skip(tag);", "}",
            "outer = m;"]


def signature(message: Message, verb: str, parameters: str) -> str:
    """Left to itself the compiler calls protozero's small functions, which
    makes it several times slower. So they are inlined, as are leaf readers."""
    inner = any(member.message for member in message.fields)
    return (f"[[gnu::flatten{', gnu::noinline' * inner}]] inline std::uint64_t"
            f" {verb}_{flat_name(message)}({parameters})")


def header(schema: Schema, roots: list[str]) -> str:
    messages = schema.reachable(roots)
    grouped = {member.message for message in messages
               for member in message.fields if member.kind == "group"}
    groups = [message for message in messages if message.name in grouped]
    return readers.header(
        "protozero", ["sides/protozero_groups.hpp"] if groups else [],
        [signature(m, "read", "protozero::data_view in") for m in messages]
        + [signature(m, "group", "Cursor& outer, std::uint32_t closing")
           for m in groups],
        [message_body(schema, m) for m in messages]
        + [group_body(schema, m) for m in groups])
