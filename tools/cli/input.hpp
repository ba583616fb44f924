// The bytes of a file or of standard input, out of any armor and compression.
#pragma once

#include <functional>

#include "armor.hpp"
#include "open_file.hpp"
#include "options.hpp"
#include "packing.hpp"
#include "progress.hpp"

namespace wirespan::cli {

/// Its calls throw `Failure` for what the system refuses, and `BadInput` for faulty contents.
class Input {
 public:
  /// Calls `before_waiting` whenever a pipe or a terminal has nothing to give yet.
  Input(const std::string& path, const Options& options, std::function<void()> before_waiting);

  /// The next bytes, which last until the next call; none at the end.
  std::string_view next();
  /// All that is left, which may have `Options::max_size`.
  std::string rest();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// How many bytes `next` has given.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// Whether no armor and no compression has been taken off.
  [[nodiscard]] bool is_as_stored() const { return !armor_ && !unpacker_; }
  /// Whether it is read as it is, though it may be zlib data.
  [[nodiscard]] bool may_be_zlib() const { return may_be_zlib_; }

  /// Refuses a message, or the text of one, that is past the limit.
  void require_within_limit(std::uint64_t size) const;

 private:
  // The three stages. Each gives none at the end.
  std::string_view next_stored();
  std::string_view next_unarmored();
  std::string_view next_packed();

  std::string name_;
  std::size_t max_size_;
  bool may_lack_framing_;
  std::function<void()> before_waiting_;
  OpenFile file_;
  Progress progress_;
  std::uint64_t stored_size_ = 0;  ///< 0 for a pipe.
  std::uint64_t stored_offset_ = 0;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
  bool may_be_zlib_ = false;
  std::vector<char> stored_;
  std::optional<ArmorDecoder> armor_;
  std::string unarmored_;
  std::string head_;  ///< Read to tell the compression.
  bool head_is_given_ = false;
  std::optional<Unpacker> unpacker_;
};

}
