// Where the bytes of messages go.
#pragma once

#include <map>
#include <vector>

#include "fields.hpp"

namespace wirespan::cli {

class Sizes {
 public:
  Sizes(Extensions extensions, bool by_key) : extensions_(extensions), by_key_(by_key) {}

  /// Requires a valid message.
  void add(const MessageDescriptor& type, Bytes message);
  /// The `top` largest paths, or all for 0, as shares of `total`, which includes any framing.
  [[nodiscard]] std::string table(std::uint64_t total, std::size_t top) const;

 private:
  struct Path {
    std::size_t parent = 0;
    std::string step{};   ///< With its dot or brackets.
    bool secret = false;  ///< It has `debug_redact`, or lies in such a field: keys are not shown.
    std::uint64_t bytes = 0;  ///< With tags, lengths and all that lies below.
    std::uint64_t count = 0;
    std::map<std::uint64_t, std::size_t> fields{};
    std::map<std::string, std::size_t, std::less<>> keys{};
  };

  void add(const MessageDescriptor* type, Range bytes, std::size_t parent, int guesses);
  void add_entry(const FieldDescriptor& map, const Record& entry, std::size_t path, int guesses);
  void count(std::size_t path, const Record& record);
  [[nodiscard]] std::string name_of(std::size_t path) const;

  Extensions extensions_;
  bool by_key_;
  std::vector<Path> paths_{1};  ///< The first is the root.
};

}
