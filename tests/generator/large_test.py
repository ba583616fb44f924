"""Large schemas: the reach that their headers state, that they compile with default limits, and
that a program compiles no more for them than for small ones.

Each shape is compiled at a small size, by the compiler whose limit it meets first. WIRESPAN_ALL=1
takes the full sizes and both compilers, and minutes.
"""

import os
import re
import shutil

from large_schemas import chain, cycle, long_name, long_names, tree, wide
from workspace import Workspace, main, proto3

FULL_SIZE = os.environ.get("WIRESPAN_ALL") == "1"
GCC = "g++"
CLANG = "clang++-19"
# Long names make a compiler's constant expressions long too.
PACKAGE = "package acme.analytics.events.v1;\n"


class Reach(Workspace):
    def header(self, body: str) -> str:
        self.write("a.proto", f'syntax = "proto2";\n{body}')
        return (self.generate("a.proto") / "a.wirespan.hpp").read_text("utf-8")

    def reach(self, body: str) -> dict[str, tuple[int, int, str]]:
        """The fields, the levels and whether a required field is among them, for each message."""
        stated = re.findall(r"Schema<::wire::(\S+)> {\n.*?Reach reach{(\d+), (\d+), (\w+)};",
                            self.header(body), re.DOTALL)
        return {name: (int(fields), int(levels), lacks) for name, fields, levels, lacks in stated}

    def may_lack_required(self, body: str) -> dict[str, str]:
        return {name: reach[2] for name, reach in self.reach(body).items()}

    def test_a_type_reached_twice_counts_once(self) -> None:
        twice = "message Top { optional M0 a = 1; optional M0 b = 2; optional M1 c = 3; }"
        self.assertEqual(self.reach(chain(15) + twice)["Top"], (17, 16, "false"))

    def test_counting_stops_at_a_thousand(self) -> None:
        reach = self.reach(chain(1200))
        self.assertEqual(reach["M0"], (1000, 1000, "false"))
        self.assertEqual(reach["M300"], (899, 900, "false"))

    def test_a_required_field_is_found_through_everything_but_extensions(self) -> None:
        strict = "message Strict { required int32 id = 1; }"
        for last, expected in [
            ("required int32 id = 1;", "true"),
            ("repeated Strict all = 1;", "true"),
            ("map<int32, Strict> by_id = 1;", "true"),
            ("oneof one { Strict strict = 1; }", "true"),
            ("optional group Part = 1 { required int32 id = 2; }", "true"),
            ("extensions 1 to 9; extend M19 { optional Strict strict = 1; }", "false"),
        ]:
            with self.subTest(last):
                self.assertEqual(self.may_lack_required(chain(20, last) + strict)["M0"], expected)

    def test_a_cycle_shares_its_required_field(self) -> None:
        body = cycle(20).replace("M1 next = 1;", "M1 next = 1; required int32 id = 2;")
        self.assertEqual(self.may_lack_required(body), {f"M{n}": "true" for n in range(20)})

    def test_a_holder_does_not_pass_its_required_field_down(self) -> None:
        body = "message Top { required M0 first = 1; }" + chain(1)
        self.assertEqual(self.may_lack_required(body), {"Top": "true", "M0": "false"})

    def test_a_cycle_and_a_map_count_as_levels(self) -> None:
        self.assertEqual(self.reach(cycle(24))["M7"], (24, 24, "false"))
        self.assertEqual(self.reach(chain(2, "map<int32, int32> entries = 1;"))["M0"],
                         (4, 3, "false"))

    def test_imports_are_reached(self) -> None:
        self.write("b.proto", proto3("package b; message Other { M0 m = 1; }" + chain(26)))
        self.assertEqual(self.reach('import "b.proto"; message Top { optional b.M0 m = 1; }'),
                         {"Top": (26, 27, "false")})

    def test_only_long_lists_state_their_lengths(self) -> None:
        self.write("a.proto", proto3(long_names(10)))
        self.write("b.proto", proto3("package b;" + long_names(200)))
        out = self.generate("a.proto", "b.proto")
        sized = f'{{"{long_name(7)}", {len(long_name(7))}}}'
        self.assertEqual((out / "a.wirespan.hpp").read_text().count(sized), 0)
        self.assertEqual((out / "b.wirespan.hpp").read_text().count(sized), 2)

    def test_a_long_cycle_needs_no_stack(self) -> None:
        self.write("a.proto", proto3(cycle(5000)))
        self.write("small-stack", '#!/bin/sh\nulimit -s 256 && touch ran && exec "$PLUGIN"\n')
        (self.folder / "small-stack").chmod(0o755)
        out = self.generate("--plugin=protoc-gen-wirespan=./small-stack", "a.proto")
        self.assertEqual((out / "a.wirespan.hpp").read_text().count("Reach reach"), 5000)
        self.assertTrue((self.folder / "ran").exists())


class Large(Workspace):
    def reads(self, strictest: str, body: str, data: str, text: str) -> None:
        """A program decodes `data` as an M0, prints it as `text`, and encodes it as it was."""
        self.write("a.proto", proto3(PACKAGE + body))
        self.generate("a.proto")
        headers = ["cstdio", "wirespan/wirespan.hpp", "wirespan/text.hpp", "a.wirespan.hpp"]
        program = f"""
            int main() {{
              const std::string_view data = "{data}";
              const auto message = wirespan::decode<acme::analytics::events::v1::wire::M0>(data);
              if (!message) return 1;
              std::puts(wirespan::to_text(*message).c_str());
              const auto bytes = wirespan::encode_to<std::string>(*message);
              return bytes && *bytes == data ? 0 : 2;
            }}"""
        for compiler in (GCC, CLANG) if FULL_SIZE else (strictest,):
            with self.subTest(compiler):
                if not shutil.which(compiler):
                    self.skipTest(f"{compiler} is not installed")
                self.compiler = [compiler]
                self.succeeds(self.compile(headers, program, "-oprogram"))
                printed = self.succeeds(self.execute(self.folder / "program"))
                self.assertEqual(printed.split(), text.split())

    def test_a_wide_oneof(self) -> None:
        self.reads(CLANG, wide(2000 if FULL_SIZE else 200), r"\xc2\x07\x02\x08\x05",
                   "m120 { id: 5 }")

    def test_a_tree(self) -> None:
        self.reads(CLANG, tree(2000 if FULL_SIZE else 200), r"\x12\x04\x1a\x02\x08\x05",
                   "m1 { m6 { id: 5 } }")

    def test_a_cycle(self) -> None:
        self.reads(GCC, cycle(500 if FULL_SIZE else 130), r"\x0a\x04\x0a\x02\x10\x05",
                   "next { next { 2: 5 } }")

    def test_long_cycles_of_mutable(self) -> None:
        link = r"optional (M\d+) next = 1;"
        links = cycle(1000 if FULL_SIZE else 130)
        bodies = [re.sub(link, r"map<int32, \1> next = 1;", links), links,
                  re.sub(link, r"repeated \1 next = 1;", links),
                  re.sub(link, r"oneof one { \1 next = 1; }", links)]
        for body in bodies if FULL_SIZE else bodies[:1]:
            self.write("a.proto", proto3(body))
            self.generate("--wirespan_opt=mutable", "a.proto")
            for compiler in (GCC, CLANG) if FULL_SIZE else (GCC,):
                self.compiler = [compiler]
                self.succeeds(self.compile(["a.wirespan.mutable.hpp"], """
                    bool copies(wirespan::Mutable<wire::M0>& m) {
                      m = *wirespan::decode<wirespan::Mutable<wire::M0>>(
                          *wirespan::encode_to<std::string>(m));
                      auto copy = m;
                      return merge(copy, m) && copy == m;
                    }"""))

    def test_a_list_compiles_nothing_for_the_types_below_it(self) -> None:
        """clang compiles each of them inside the last, so the depth would grow with the cycle."""
        self.compiler = [CLANG, "-ftemplate-depth=100"]
        for member in ("repeated {}", "map<int32, {}>"):
            body = re.sub(r"optional (M\d+) next", member.format(r"\1") + " next", cycle(130))
            self.write("a.proto", proto3(body))
            self.generate("a.proto")
            self.succeeds(self.compile(["a.wirespan.hpp"], """
                static_assert(std::ranges::forward_range<decltype(wire::M0::next)>);
                auto first(wire::M0 m) { return *m.next.begin(); }"""))

    def test_long_lists_of_names(self) -> None:
        self.reads(CLANG, long_names(20000 if FULL_SIZE else 5500), r"\x08\x88\x27",
                   f"kind: {long_name(5000)}")


class CompilesWhatItUses(Workspace):
    PROGRAM = """
        using Owning = wirespan::Mutable<wire::M0>;
        std::string use(std::string_view bytes) {
          const wire::M0 lazy = wirespan::decode<wire::M0>(bytes).value();
          Owning owning = wirespan::decode<Owning>(bytes).value();
          const Owning copy = owning;
          owning.m1.edit().id = lazy.m1().id;
          wirespan::merge(owning, copy).value();
          wirespan::read<wire::M0>(bytes, wirespan::on<&wire::M0::id>([](std::int32_t) {})).value();
          return wirespan::encode_to<std::string>(lazy).value() + wirespan::to_text(owning) +
                 wirespan::encode_to<std::string>(owning).value() + (copy == owning ? "=" : "");
        }"""

    def functions(self, types: int, level: str) -> int:
        """Those in the object file of a program that names the same two of so many types."""
        body = tree(types).replace("int32 id = 1;", "int32 id = 1; repeated string names = 9; "
                                   "map<string, M0> by_name = 10; oneof one { M0 other = 11; }")
        self.write("a.proto", proto3(body))
        self.generate("--wirespan_opt=mutable", "a.proto")
        self.succeeds(self.compile(["a.wirespan.mutable.hpp", "wirespan/text.hpp"], self.PROGRAM,
                                   level, "-c"))
        symbols = self.succeeds(self.execute("nm", "--defined-only", "use.o"))
        return len(re.findall(r"^\w+ [TtW] ", symbols, re.MULTILINE))

    def test_types_that_it_never_names_add_no_function(self) -> None:
        for level in ("-O0", "-O2") if FULL_SIZE else ("-O0",):
            with self.subTest(level):
                few = self.functions(30, level)
                self.assertGreater(few, 100)
                self.assertEqual(self.functions(120, level), few)


if __name__ == "__main__":
    main()
