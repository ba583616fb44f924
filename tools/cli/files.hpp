// What the names of files stand for, and the rule that no run harms what it reads.
#pragma once

#include <filesystem>
#include <optional>

#include "options.hpp"

namespace wirespan::cli {

/// Fills each standard descriptor that is closed with one that is of no more use, so that no file
/// gets its number. Throws `Failure`.
void reserve_standard_descriptors();

/// Where a chain of links ends, even if nothing is there yet. The name of a descriptor ends it.
std::filesystem::path behind_links(std::filesystem::path path);

/// The open descriptor that an output's name stands for, as "-", /dev/stdout and /dev/fd/1 do
/// for 1.
std::optional<int> descriptor_of_output(const std::string& path);

/// False for descriptors, devices and pipes, which are written in place.
bool is_replaced(const std::string& output);

/// Throws `Failure` if the run would write into a file that it reads, or replace one by anything
/// but its own whole conversion. Call it before any file is open.
void protect_inputs(const Options& options);

}
