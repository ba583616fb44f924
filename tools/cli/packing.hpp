// Compression: how the first bytes of an input and the name of an output tell it, and undoing it.
#pragma once

#include <functional>
#include <wirespan/zlib.hpp>
#include <wirespan/zstd.hpp>

#include "options.hpp"

namespace wirespan::cli {

/// The library's decompressor for a packing.
class Unpacker {
 public:
  /// Requires a packing that is not `plain`.
  explicit Unpacker(Packing packing);

  /// The next bytes, which last until the next call. None at the end, and at a fault: see `status`.
  /// `more` gives the next compressed ones.
  std::string_view next(const std::function<std::string_view()>& more);
  Result<void> status() const { return inflater_ ? inflater_->status() : zstd_->status(); }

 private:
  std::optional<detail::Inflater> inflater_;
  std::optional<detail::ZstdDecompressor> zstd_;
  // Not cleared, as each compressed frame of gRPC takes one.
  std::unique_ptr<std::array<char, detail::compression_step>> room_{
      new std::array<char, detail::compression_step>};
};

/// The packing of an input that begins with `head`, or nothing if only more bytes can tell. It asks
/// for more only while two remain possible, and never once the input has `ended`.
std::optional<Packing> packing_of_input(std::string_view head, bool ended, const Options& options);

/// Whether `head` inflates as zlib data without a fault, as far as it goes.
bool inflates_as_zlib(std::string_view head);

/// The message in a compressed frame of gRPC. Throws `BadInput`.
std::string unpack_frame(std::string_view payload, std::size_t max_size);

/// That of `--to-compression`, or else the one that the output's name promises. Throws `Failure`
/// if the promise would be broken.
Packing packing_of_output(const Options& options);

}
