"""Writes, for libprotobuf and upb, the function that reads every field.

The code is what a user of that library writes by hand: generated accessors,
and no reflection. It computes the sum that harness/checksum.hpp defines.
"""

from typing import Callable

from descriptors import Field, Message, Schema

KEYWORDS = frozenset("""
    alignas alignof and and_eq asm assert auto bitand bitor bool break case
    catch char class compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double else enum explicit
    export extern false float for friend goto if inline int long mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private
    protected public register requires return short signed sizeof static struct
    switch template this throw true try typedef typeid typename union unsigned
    using virtual void volatile while xor xor_eq""".split())

UPB_SCALARS = {
    "string": "upb_StringView", "bytes": "upb_StringView", "bool": "bool",
    "float": "float", "double": "double", "enum": "int32_t",
    "int32": "int32_t", "sint32": "int32_t", "sfixed32": "int32_t",
    "int64": "int64_t", "sint64": "int64_t", "sfixed64": "int64_t",
    "uint32": "uint32_t", "fixed32": "uint32_t",
    "uint64": "uint64_t", "fixed64": "uint64_t"}


def identifier(name: str) -> str:
    return name + "_" if name in KEYWORDS else name


def cpp_namespace(message: Message) -> str:
    return "".join("::" + identifier(part)
                   for part in message.package.split(".") if part)


def flat_name(message: Message) -> str:
    return message.name.replace(".", "_")


def header(side: str, includes: list[str], signatures: list[str],
           bodies: list[list[str]], extra: str = "") -> str:
    """Declares every function before defining any, as schemas recurse."""
    lines = ["#pragma once", *(f'#include "{name}"' for name in includes),
             f'#include "sides/{side}.hpp"',
             f"namespace bench::{side}_side {{", extra,
             *(signature + ";" for signature in signatures)]
    for signature, body in zip(signatures, bodies):
        lines += [signature + " {", "  std::uint64_t sum = 0;",
                  *("  " + line for line in body), "  return sum;", "}"]
    return "\n".join([*lines, "}", ""])


def includes_for(messages: list[Message], suffix: str) -> list[str]:
    return sorted({each.file.removesuffix(".proto") + suffix
                   for each in messages})


def term(member: Field, value: str) -> str:
    return f"1 + read({value})" if member.message else f"weigh({value})"


def entry_term(entry: Message, key: str, value: str) -> str:
    call = "read" if entry.fields[1].message else "weigh"
    return f"1 + weigh({key}) + {call}({value})"


def oneof_switches(message: Message, case_of: Callable[[str], str],
                   value_of: Callable[[Field], str]) -> list[str]:
    lines = []
    for name, members in message.oneofs().items():
        lines.append(f"switch (static_cast<int>({case_of(name)})) {{")
        lines += [f"  case {each.number}: "
                  f"sum += {term(each, value_of(each))}; break;"
                  for each in members]
        lines.append("}")
    return lines


def wirespan_type(message: Message) -> str:
    names = map(identifier, message.local_name.split("."))
    return f"{cpp_namespace(message)}::wire::{'::'.join(names)}"


def protobuf_type(message: Message) -> str:
    name = identifier(message.local_name.replace(".", "_"))
    return f"{cpp_namespace(message)}::{name}"


def protobuf_body(schema: Schema, message: Message) -> list[str]:
    def value(member: Field) -> str:
        return f"m.{identifier(member.name.lower())}()"

    lines = []
    for member in message.fields:
        if entry := schema.map_entry(member):
            lines.append(f"for (const auto& e : {value(member)}) "
                         f"sum += {entry_term(entry, 'e.first', 'e.second')};")
        elif member.repeated:
            lines.append(f"for (const auto& e : {value(member)}) "
                         f"sum += {term(member, 'e')};")
        elif not member.oneof:
            test = f"if (m.has_{value(member)[2:]}) " * member.has_presence
            lines.append(f"{test}sum += {term(member, value(member))};")
    return lines + oneof_switches(
        message, lambda name: f"m.{name}_case()", value)


def protobuf_readers(schema: Schema, roots: list[str]) -> str:
    messages = [m for m in schema.reachable(roots) if not m.is_map_entry]
    return header(
        "protobuf", includes_for(messages, ".pb.h"),
        ["template <> inline std::uint64_t "
         f"read([[maybe_unused]] const {protobuf_type(m)}& m)"
         for m in messages],
        [protobuf_body(schema, m) for m in messages])


def upb_body(schema: Schema, message: Message) -> list[str]:
    prefix = flat_name(message)
    clashes = {f"{verb}_{each.name}" for each in message.fields
               for verb in ("clear", "set", "has")}

    def name(member: Field) -> str:
        return member.name + "_" * (member.name in clashes)

    def value(member: Field) -> str:
        return f"{'*' * bool(member.message)}{prefix}_{name(member)}(&m)"

    def c_type(member: Field) -> str:
        if member.message:
            return f"const {flat_name(schema.messages[member.message])}*"
        return UPB_SCALARS[member.kind]

    lines = []
    for member in message.fields:
        getter = f"{prefix}_{name(member)}"
        if entry := schema.map_entry(member):
            key, mapped = entry.fields
            added = entry_term(entry, "k", "*v" if mapped.message else "v")
            lines.append(
                f"{{ {c_type(key)} k; {c_type(mapped)} v; "
                "size_t at = kUpb_Map_Begin; "
                f"while ({getter}_next(&m, &k, &v, &at)) sum += {added}; }}")
        elif member.repeated:
            added = term(member, "*e[i]" if member.message else "e[i]")
            lines.append(f"{{ size_t n; const auto* e = {getter}(&m, &n); "
                         f"for (size_t i = 0; i < n; ++i) sum += {added}; }}")
        elif not member.oneof:
            test = f"if ({prefix}_has_{name(member)}(&m)) "
            lines.append(f"{test * member.has_presence}"
                         f"sum += {term(member, value(member))};")
    return lines + oneof_switches(
        message, lambda oneof: f"{prefix}_{oneof}_case(&m)", value)


def upb_readers(schema: Schema, roots: list[str]) -> str:
    messages = [m for m in schema.reachable(roots) if not m.is_map_entry]
    tables = [
        "template <> inline const upb_MiniTable* "
        f"table_of<{flat_name(schema.messages[root])}>() {{ return "
        f"&{root.replace('_', '_0').replace('.', '__')}_msg_init; }}"
        for root in roots]
    return header(
        "upb", includes_for(messages, ".upb.h"),
        ["template <> inline std::uint64_t "
         f"read([[maybe_unused]] const {flat_name(m)}& m)" for m in messages],
        [upb_body(schema, m) for m in messages], "\n".join(tables))
