// Bytes from a std::istream and to a std::ostream.
#pragma once

#include <fstream>

#include "growing_bytes.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Takes the end of the input out of a stream's state. True if it was there and the stream seeks.
inline bool forget_end(std::istream& in) {
  if (!in.eof() || in.bad()) return false;
  in.clear();
  const bool seeks = in.tellg() != -1;  // libc++ keeps the end of a file until a seek.
  in.clear();
  return seeks;
}

/// A file stream that is not open has a good state, and reads as empty. Needs run-time types.
inline bool is_closed_file([[maybe_unused]] const std::ios& stream) {
#if defined(__cpp_rtti)
  const auto* const file = dynamic_cast<const std::filebuf*>(stream.rdbuf());
  return file != nullptr && !file->is_open();
#else
  return false;
#endif
}

/// Calls `use` with the stream throwing only what its buffer throws, and only if it was asked to.
template <std::invocable Use>
auto with_bad_exceptions_only(std::istream& in, Use use) {
  const std::ios::iostate throwing = in.exceptions();
#if defined(__cpp_exceptions)
  try {
    in.exceptions(throwing & std::ios::badbit);
    auto result = use();
    in.exceptions(throwing);
    return result;
  } catch (...) {
    try {
      in.exceptions(throwing);
    } catch (const std::ios::failure&) {  // NOLINT(bugprone-empty-catch): the first one goes on.
    }
    throw;
  }
#else
  in.exceptions(throwing & std::ios::badbit);
  auto result = use();
  in.exceptions(throwing);
  return result;
#endif
}

/// The end of the input is not a failure here, so it neither throws nor stays in the stream's
/// state, and a file that grows can be read on. A real failure stays, and throws if it should.
template <std::invocable Read>
bool read_past_end(std::istream& in, Read read) {
  return with_bad_exceptions_only(in, [&] {
    bool result = read();
    if (in.eof() && is_closed_file(in)) return in.clear(std::ios::failbit), false;
    if (forget_end(in)) {
      result = read();  // That end may be one that the stream met earlier, when it read ahead.
      forget_end(in);
    }
    return result;
  });
}

/// False for a stream that has failed.
inline bool at_end(std::istream& in) {
  return read_past_end(in, [&] { return in.peek() == std::istream::traits_type::eof(); }) &&
         in.good();
}

/// Cuts off the room that a read has not filled, also if it throws.
struct Arrived {
  std::vector<char>& bytes;
  std::size_t size;
  ~Arrived() { bytes.resize(size); }
};

/// Reads until `bytes` has `size` of them or the input ends. False if the stream has failed.
inline bool read_up_to(std::istream& in, std::vector<char>& bytes, std::size_t size) {
  constexpr std::size_t step = 1 << 16;
  return read_past_end(in, [&] {
    while (bytes.size() < size && in.good()) {
      Arrived arrived{bytes, bytes.size()};
      const std::span<char> room = grow_by(bytes, (std::min)(step, size - bytes.size()), size);
      in.read(room.data(), static_cast<std::streamsize>(room.size()));
      arrived.size += static_cast<std::size_t>(in.gcount());
    }
    return !in.bad() && (in.eof() || !in.fail());
  });
}

/// Where a seek by nothing from `origin` leads, or -1 if the stream cannot seek. Some stream
/// buffers say that by throwing.
inline std::streamoff seek_to(std::ios& stream, std::ios::seekdir origin, std::ios::openmode side) {
  if (stream.rdbuf() == nullptr) return -1;
#if defined(__cpp_exceptions)
  try {
    return stream.rdbuf()->pubseekoff(0, origin, side);
  } catch (const std::exception&) {
    return -1;
  }
#else
  return stream.rdbuf()->pubseekoff(0, origin, side);
#endif
}

/// Whether bytes are known to be there already. A file that is opened to append may stand at 0.
inline bool has_contents(std::ostream& out) {
  const std::streamoff place = seek_to(out, std::ios::cur, std::ios::out);
  if (place != 0) return place > 0;
  if (seek_to(out, std::ios::end, std::ios::out) <= 0) return false;
  seek_to(out, std::ios::beg, std::ios::out);
  return true;
}

/// Puts up to `size` bytes into `bytes`, but waits only for the first, as a pipe may bring no more
/// for a long time. False if the stream has failed.
inline bool read_arrived(std::istream& in, std::vector<char>& bytes, std::size_t size) {
  if (!read_up_to(in, bytes, 1)) return false;
  if (bytes.empty()) return true;
  const std::streamsize ready = in.rdbuf()->in_avail();
  return ready <= 0 || read_up_to(in, bytes, (std::min)(size, 1 + static_cast<std::size_t>(ready)));
}

inline bool write_all(std::ostream& out, Bytes bytes) {
  const std::string_view text = bytes;
  return !out.write(text.data(), static_cast<std::streamsize>(text.size())).fail();
}

inline Error read_failure(std::uint64_t offset) {
  return Error(ErrorCode::io_failure,
               {.offset = offset, .hint = "the stream is not open or cannot be read"});
}

inline Error write_failure() {
  return Error(ErrorCode::io_failure, {.hint = "the stream is not open or cannot be written"});
}

}
