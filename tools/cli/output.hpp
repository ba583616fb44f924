// Standard output, or a file that is replaced only once all has been written.
#pragma once

#include <wirespan/zlib.hpp>

#include "draft.hpp"
#include "options.hpp"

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

 private:
  void empty_buffer(int zlib_flush);
  void pass_on(std::string_view bytes, int zlib_flush = Z_NO_FLUSH);
  bool store(std::string_view bytes);

  std::string name_;
  OpenFile file_;
  std::optional<Draft> draft_;
  std::optional<detail::Deflater> deflater_;
  std::string buffer_;
  bool flushed_ = true;
};

}
