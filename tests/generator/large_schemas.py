"""The declarations of schemas that strain a compiler, in any size. The first message is M0."""


def wide(count: int) -> str:
    """A oneof of all the other messages."""
    members = "".join(f"  M{n} m{n} = {n};\n" for n in range(1, count))
    leaves = "".join(f"message M{n} {{ int32 id = 1; }}\n" for n in range(1, count))
    return f"message M0 {{ oneof one {{\n{members}}} }}\n{leaves}"


def tree(count: int) -> str:
    """Each message holds up to four of its own, as fields 2 to 5."""
    def children(parent: int) -> str:
        return "".join(f"M{n} m{n} = {n - 4 * parent + 1}; "
                       for n in range(4 * parent + 1, min(4 * parent + 5, count)))

    return "".join(f"message M{n} {{ int32 id = 1; {children(n)}}}\n" for n in range(count))


def chain(count: int, last: str = "") -> str:
    """Each message holds the next, and the last has the members given."""
    links = "".join(f"message M{n} {{ optional M{n + 1} next = 1; }}\n" for n in range(count - 1))
    return f"{links}message M{count - 1} {{ {last} }}\n"


def cycle(count: int) -> str:
    return chain(count, "optional M0 next = 1;")


def long_name(number: int) -> str:
    return f"A_NAME_AS_LONG_AS_THOSE_OF_A_CATALOGUE_OF_GOODS_AND_SERVICES_{number:05}"


def long_names(count: int) -> str:
    """An enum of so many values, and a message that reserves as many names."""
    values = "".join(f"  {long_name(n)} = {n};\n" for n in range(count))
    reserved = ",\n".join(f'"{long_name(n)}"' for n in range(count))
    return f"enum Kind {{\n{values}}}\nmessage M0 {{ Kind kind = 1; reserved {reserved}; }}\n"
