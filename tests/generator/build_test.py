"""wirespan_generate and the components inside other people's builds, with nothing to compile."""

import json
import os
import shutil
import unittest
from pathlib import Path

from workspace import COMPILER, PLUGIN, PROTOC, ROOT, Workspace, guard_of, main, proto3

CMAKE = os.environ["CMAKE"]
SPACES = "two  spaces (caf\u00e9)"
SIGNS = SPACES + ", $1 and #2"


class Paths(Workspace):
    """A header follows its imports, whatever their folders are called."""

    def write_schemas(self, project: str, imports: str) -> Path:
        self.write(f"{project}/my order.proto",
                   proto3('import "price.proto"; message Order { Price total = 1; }'))
        self.write(f"{imports}/price.proto", proto3("message Price { int32 cents = 1; }"))
        return self.folder / imports / "price.proto"

    def follows(self, schema: Path, build: str, *command: str) -> None:
        self.succeeds(self.execute(*command))
        header = next((self.folder / build).rglob("my order.wirespan.hpp"))
        self.assertTrue(header.with_suffix(".mutable.hpp").exists())
        guard, written = guard_of(header), header.stat().st_mtime_ns
        self.succeeds(self.execute(*command))
        self.assertEqual(header.stat().st_mtime_ns, written, "it was written again for nothing")
        schema.write_text(schema.read_text().replace("int32", "int64"))
        os.utime(schema, ns=(written + 10**9, written + 10**9))
        self.succeeds(self.execute(*command))
        self.assertNotEqual(guard_of(header), guard)

    def check_cmake(self, generator: str, imports: str) -> None:
        schema = self.write_schemas("my project", imports)
        self.write("my project/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.16)
            project(shop NONE)
            add_library(wirespan::wirespan INTERFACE IMPORTED)
            include([[{ROOT}/tools/cmake/generate.cmake]])
            wirespan_generate(shop PROTOS "my order.proto" IMPORT_DIRS . [[../{imports}]]
                              OPTIONS mutable)""")
        self.succeeds(self.execute(CMAKE, "-Smy project", "-Bmy build", f"-G{generator}",
                                   f"-DWIRESPAN_PLUGIN={PLUGIN}", f"-DWIRESPAN_PROTOC={PROTOC}"))
        self.follows(schema, "my build", CMAKE, "--build", "my build")

    @unittest.skipUnless(shutil.which("make"), "make is not installed")
    def test_cmake_with_make(self) -> None:
        self.check_cmake("Unix Makefiles", SIGNS)

    @unittest.skipUnless(shutil.which("ninja"), "ninja is not installed")
    def test_cmake_with_ninja(self) -> None:
        # CMake rewrites a depfile for Ninja, and loses the escapes of $ and # on the way.
        self.check_cmake("Ninja", SPACES)

    @unittest.skipUnless(shutil.which("meson"), "meson is not installed")
    def test_meson(self) -> None:
        schema = self.write_schemas("my project", SIGNS)
        copy = "my project/subprojects/wirespan"
        for folder in ("include", "tools/meson", "tools/schemas"):
            shutil.copytree(ROOT / folder, self.folder / copy / folder)
        for name in ("meson.build", "meson_options.txt"):
            shutil.copy(ROOT / name, self.folder / copy)
        # A stand-in that runs the plugin that is already built.
        self.write(f"{copy}/tools/plugin/meson.build",
                   "wirespan_plugin = executable('plugin', 'main.cpp', native: true)")
        self.write(f"{copy}/tools/plugin/main.cpp", "#include <unistd.h>\n"
                   f"int main(int, char** argv) {{ return execv({json.dumps(PLUGIN)}, argv); }}")
        self.write("my project/main.cpp", "int main() {}")
        self.write("my project/meson.build", f"""project('shop', 'cpp')
            wirespan = subproject('wirespan', default_options: ['plugin=enabled'])
            generate = wirespan.get_variable('wirespan_generate_with')['mutable']
            executable('app', 'main.cpp', generate.process(
              'my order.proto', extra_args: '--proto_path={schema.parent}'))""")
        self.succeeds(self.execute("meson", "setup", "my build", "my project"))
        self.follows(schema, "my build", "ninja", "-j1", "-Cmy build")


@unittest.skipUnless(shutil.which("ninja"), "ninja is not installed")
class Parent(Workspace):
    def test_the_libraries_in_its_tree_are_used(self) -> None:
        # Stand-ins under the names that each library's own build gives its targets.
        self.write("CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(parent CXX)
            function(stand_in name)
              add_library(${{name}} INTERFACE)
              string(MAKE_C_IDENTIFIER ${{name}} mark)
              target_compile_definitions(${{name}} INTERFACE OWN_${{mark}})
            endfunction()
            foreach(name cord flat_hash_map flat_hash_set hash node_hash_map status statusor
                    strings time)
              stand_in(absl_${{name}})
              add_library(absl::${{name}} ALIAS absl_${{name}})
            endforeach()
            stand_in(grpc++)
            stand_in(simdjson)
            add_library(simdjson::simdjson ALIAS simdjson)
            add_executable(protoc main.cpp)
            add_executable(protobuf::protoc ALIAS protoc)
            set(WIRESPAN_PROTOC "")  # as if none were installed

            set(WIRESPAN_COMPONENTS absl grpc json text_parser)
            add_subdirectory([[{ROOT}]] wirespan)
            wirespan_generate(shop PROTOS a.proto)
            add_executable(app app.cpp)
            target_link_libraries(app shop wirespan::absl wirespan::grpc wirespan::json)""")
        for name in ("main.cpp", "app.cpp", "a.proto"):
            self.write(name, "")
        self.succeeds(self.execute(
            CMAKE, "-Bbuild", "-GNinja", f"-DCMAKE_CXX_COMPILER={COMPILER[0]}",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"))
        commands = {Path(entry["file"]).name: entry["command"] for entry in
                    json.loads((self.folder / "build/compile_commands.json").read_text())}
        for mark in ("OWN_absl_cord", "OWN_grpc__", "OWN_simdjson"):
            self.assertIn(mark, commands["app.cpp"])
        self.assertIn("OWN_absl_strings", commands["unity_0_cxx.cxx"])
        self.assertNotIn("absl_DIR", (self.folder / "build/CMakeCache.txt").read_text())
        steps = self.succeeds(self.execute("ninja", "-Cbuild", "-tcommands", "shop"))
        self.assertIn("build/protoc --plugin", steps)


if __name__ == "__main__":
    main()
