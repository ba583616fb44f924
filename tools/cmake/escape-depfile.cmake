# cmake -DRAW=<file> -DESCAPED=<file> -P escape-depfile.cmake
#
# protoc writes its depfile as "header: schema", with each further schema on a line of its own, and
# escapes nothing. This writes the same rule as build tools read it.
cmake_minimum_required(VERSION 3.25)

file(READ "${RAW}" rule)
string(REPLACE "\\\n " "\n" rule "${rule}")
string(REPLACE ".wirespan.hpp: " ".wirespan.hpp:\n" rule "${rule}")
string(REGEX REPLACE "([ \t#])" "\\\\\\1" rule "${rule}")
string(REPLACE "$" "$$" rule "${rule}")
string(REPLACE "\n" " \\\n " rule "${rule}")
file(WRITE "${ESCAPED}" "${rule}\n")
