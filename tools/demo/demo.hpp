#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include <wirespan/tensorflow/core/protobuf/saved_model.wirespan.hpp>

namespace demo {

namespace tf = tensorflow::wire;

void print_usage(std::ostream& out);

/// Reads a file as the named type and prints it. Returns the exit status.
int show_file(std::string_view type, const std::string& path);

/// Prints the operations by count and the largest tensors.
void summarise(const tf::GraphDef& graph);
void summarise(const tf::SavedModel& model);

}
