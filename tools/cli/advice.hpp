// Finding the options that would read an input which has failed. Each is tried before it is named.
#pragma once

#include "translator.hpp"

namespace wirespan::cli {

/// Each call gives such as " --framing grpc", or nothing.
class Adviser {
 public:
  Adviser(const Translator& translator, const Options& options)
      : translator_(translator), options_(options) {}

  /// For a whole file that is not the one message it was taken for. Armor is taken off first, so
  /// it is tried only on a file that `is_as_stored`.
  [[nodiscard]] std::string for_file(std::string_view file, bool is_as_stored) const;
  /// For one record.
  [[nodiscard]] std::string for_message(std::string_view message) const;

 private:
  [[nodiscard]] bool reads(std::string_view message, Prefix prefix) const;
  [[nodiscard]] bool reads_records(std::string_view file, Layout layout, Prefix prefix) const;
  [[nodiscard]] std::string for_bytes(std::string_view file) const;

  const Translator& translator_;
  const Options& options_;
};

}
