// Standard output, or a file that is replaced only once all has been written.
#pragma once

#include "draft.hpp"
#include "options.hpp"
#include "packing.hpp"

namespace wirespan::cli {

/// Its calls throw `Failure`.
class Output {
 public:
  explicit Output(const Options& options);

  void write(std::string_view bytes);
  /// Lets a reader have all that was written, also through a compression.
  void flush();
  /// Without this, a file that was there stays as it was, and a compressed stream lacks its end.
  void commit();

  [[nodiscard]] bool is_terminal() const;

 private:
  using Flush = detail::Flush;

  void empty_buffer(Flush how);
  void pass_on(std::string_view bytes, Flush how = Flush::nothing);
  bool store(std::string_view bytes);

  std::string name_;
  OpenFile file_;
  std::optional<Draft> draft_;
  std::optional<detail::Deflater> deflater_;
  std::optional<detail::ZstdCompressor> zstd_;
  std::string buffer_;
  bool flushed_ = true;
};

}
