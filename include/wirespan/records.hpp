// Streams of records in any `Framing`: in memory, and arriving in chunks.
//
// A reader gives each record as `read` takes it: the `payload`, its `offset` in the stream, and
// `decode<M>()`, whose errors have offsets in the whole stream. It is a `FrameView` of an input in
// memory, and otherwise a `Frame`, which can be kept.
//
// For every reader, `truncated` means that a record needs more bytes, and any other error that the
// stream is corrupt from the error's offset on. The records before it are still delivered. A
// declared length above `max_size` is `too_large` before any memory is taken for it.
#pragma once

#include <atomic>

#include "internal/io/framing.hpp"
#include "internal/io/reused_block.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

/// What `Frame::decode` gives for a lazy struct. The frame keeps the bytes too, so here
/// `.value()->field` is safe on a temporary; an `Owned` allows that if it is const.
template <Message M>
struct [[nodiscard]] DecodedRecord : Result<Owned<M>> {
  using Result<Owned<M>>::Result;
  using Result<Owned<M>>::value;
  // NOLINTNEXTLINE(readability-const-return-type)
  const Owned<M> value() && { return std::move(*this).Result<Owned<M>>::value(); }
};

}

/// One record of a stream, which can be kept: it shares the block that its payload lies in, and a
/// reader reuses a block only when no one holds it. A block is at most about four times as large as
/// the payload, or 1 KiB.
class Frame : public FrameView {
 public:
  Frame() = default;
  /// These two borrow the bytes, as a view does.
  Frame(const FrameView& view) : FrameView(view) {}
  explicit Frame(Bytes bytes, std::uint64_t start = 0) : FrameView{bytes, start} {}
  /// Shares the pinned bytes, which stand at `start` in their stream.
  Frame(Pin bytes, std::uint64_t start) : FrameView{bytes.bytes, start}, kept_(std::move(bytes)) {}

  Frame(const Frame& other)
      : Frame(other.lender_ != nullptr ? Frame(other.pin(), other.offset) : other.twin()) {}
  Frame& operator=(const Frame& other) {
    if (this != &other) *this = Frame(other);
    return *this;
  }
  Frame(Frame&&) = default;
  Frame& operator=(Frame&&) = default;
  ~Frame() = default;

  /// A `Result<Owned<M>>` that shares the block, with an error's offset in the whole stream. It
  /// copies a payload that the frame only borrows.
  template <Message M>
  detail::DecodedRecord<M> decode(const DecodeOptions& options = {}) const {
    Pin input = pin();
    const Result<M> message = FrameView{input.bytes, offset}.decode<M>(options);
    if (!message) return message.error();
    return {std::in_place, [&] { return detail::Adoption::of(*message, std::move(input)); }};
  }

  /// The same for a struct that owns its contents.
  template <OwningMessage T>
  Result<T> decode(const DecodeOptions& options = {}) const {
    return FrameView::decode<T>(options);
  }

 private:
  friend class RecordFeeder;

  /// Copies a payload that lies in a feeder's chunk, once someone wants to keep it.
  struct Lender {
    detail::PayloadKeeper& keeper;
    std::atomic<bool> busy = false;  ///< A handler may show its frame to several threads.
  };

  Frame(const FrameView& view, Pin kept, Lender* lender)
      : FrameView(view), kept_(std::move(kept)), lender_(lender) {}

  [[nodiscard]] Frame twin() const { return {*this, kept_, nullptr}; }

  [[nodiscard]] Pin pin() const {
    // The payload is a public member, so it may no longer be what is kept.
    const bool is_kept =
        payload.data() == kept_.bytes.data() && payload.size() <= kept_.bytes.size();
    if (is_kept || payload.size() > max_message_size) return {kept_.owner, payload};
    if (lender_ == nullptr || lender_->busy.exchange(true, std::memory_order_acquire))
      return detail::pinned_copy(payload);
    Pin copy = lender_->keeper.copy(payload);
    lender_->busy.store(false, std::memory_order_release);
    return copy;
  }

  Pin kept_;
  Lender* lender_ = nullptr;
};

/// A cursor over records that lie in memory. It and its frames borrow the input, which may have
/// any size. Allocates nothing.
class RecordReader {
 public:
  RecordReader(Bytes input, Framing framing, std::size_t max_size = max_message_size)
      : rest_(input), scanner_(framing, max_size) {}

  /// True at the end of the input, and after an error.
  [[nodiscard]] bool done() const { return rest_.empty() || failed_; }
  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

  /// The next record. At the end of the input the error is `truncated`.
  Result<FrameView> next() {
    FrameView frame;
    failed_ = !scanner_.scan(rest_, frame);
    if (failed_) return scanner_.error();
    rest_.remove_prefix(scanner_.wanted());
    return frame;
  }

 private:
  std::string_view rest_;
  detail::FrameScanner scanner_;
  bool failed_ = false;
};

namespace detail {

template <class F>
concept FrameHandler = std::invocable<F&, const Frame&> &&
                       (std::is_void_v<std::invoke_result_t<F&, const Frame&>> ||
                        std::same_as<std::invoke_result_t<F&, const Frame&>, Result<void>>);

}

/// Takes a stream in chunks of any sizes. It copies the records that span chunks, and others only
/// when their frame is copied or gives an `Owned`. It reuses the memory that no one holds.
class RecordFeeder {
 public:
  explicit RecordFeeder(Framing framing, std::size_t max_size = max_message_size)
      : scanner_(framing, max_size) {}

  /// Calls `handle(const Frame&)` for each record that the chunk completes; a copy of the
  /// frame can be kept. The handler returns nothing or a `Result<void>`. Its error, or corruption,
  /// ends the stream, and every later call returns that. A record that needs more bytes is no
  /// error.
  template <detail::FrameHandler Handler>
  Result<void> feed(detail::BytesArgument chunk, Handler&& handle) {
    if (in_handler_) return interrupted();
    std::string_view rest = chunk;
    while (status_ && !rest.empty()) {
      FrameView view;
      if (!take(rest, view)) {
        if (scanner_.corrupt()) status_ = scanner_.error();
        continue;
      }
      const bool spanned = !pending_.view().empty();
      in_handler_ = true;
      if (spanned) {
        deliver(Frame(keeper_.share(view.payload, pending_), view.offset), handle);
        pending_.reclaim().clear();
      } else {
        Frame::Lender lender{keeper_};
        deliver(Frame(view, {}, &lender), handle);
      }
      in_handler_ = false;
    }
    return status_;
  }

  /// With `Framing::grpc`, delivers compressed frames too, as they are. The handler must then ask
  /// `is_compressed()`, and decompress the payload as the call's `grpc-encoding` says.
  void accept_compressed() { scanner_.accept_compressed(); }
  [[nodiscard]] bool is_compressed() const { return scanner_.is_compressed(); }

  /// The verdict if the stream ends here: `truncated` inside a record. Feeding may go on.
  Result<void> finish() const {
    if (in_handler_) return interrupted();
    if (status_ && !pending_.view().empty()) return scanner_.error();
    return status_;
  }

  /// The end of the last good record.
  [[nodiscard]] std::uint64_t offset() const { return scanner_.offset(); }

 private:
  /// A handler that throws loses the rest of its chunk, so the stream cannot go on.
  [[nodiscard]] Error interrupted() const {
    return Error(ErrorCode::io_failure,
                 {.offset = offset(), .hint = "a record's handler did not return"});
  }

  template <class Handler>
  void deliver(const Frame& frame, Handler& handle) {
    if constexpr (std::is_void_v<std::invoke_result_t<Handler&, const Frame&>>) {
      handle(frame);
    } else {
      status_ = handle(frame);
    }
  }

  /// Consumes some of `rest`, and says whether that has completed a record.
  bool take(std::string_view& rest, FrameView& frame) {
    if (pending_.view().empty()) {
      if (scanner_.scan(rest, frame)) return rest.remove_prefix(scanner_.wanted()), true;
      if (scanner_.corrupt()) return false;
    }
    std::vector<char>& part = pending_.bytes();
    const std::size_t count = (std::min)(rest.size(), scanner_.wanted() - part.size());
    rest.remove_prefix(rest.copy(detail::grow_by(part, count, scanner_.wanted()).data(), count));
    return part.size() == scanner_.wanted() && scanner_.scan(part, frame);
  }

  detail::FrameScanner scanner_;
  detail::ReusedBlock pending_;
  detail::PayloadKeeper keeper_;
  Result<void> status_;
  bool in_handler_ = false;
};

/// Frames any bytes as one record at the start of `buffer`, and returns the bytes written. A short
/// buffer gives an error with the size needed, and a payload that the length cannot state
/// `too_large`.
template <detail::ByteBuffer Buffer>
Result<std::span<std::byte>> encode_record(detail::BytesArgument payload, Framing framing,
                                           Buffer&& buffer) {
  const Bytes bytes = payload;
  if (const auto fits = detail::require_framable(framing, bytes.size()); !fits) return fits.error();
  const std::span<detail::Byte> out = detail::writable(buffer);
  const std::size_t size = detail::framed_size(framing, bytes.size());
  if (size > out.size()) return Error(ErrorCode::buffer_too_small, {.size_needed = size});
  detail::write_frame(out.data(), framing, bytes);
  return std::as_writable_bytes(out.first(size));
}

/// The same for a message, under the rules of `encode`.
template <detail::AnyForm M, detail::ByteBuffer Buffer>
Result<std::span<std::byte>> encode_record(const M& message, Framing framing, Buffer&& buffer,
                                           const EncodeOptions& options = {}) {
  const auto payload = encode(message, buffer, options);
  if (payload) return encode_record(*payload, framing, buffer);
  if (payload.error().code() != ErrorCode::buffer_too_small) return payload;
  const std::size_t size = payload.error().size_needed();
  if (const auto fits = detail::require_framable(framing, size); !fits) return fits.error();
  return Error(ErrorCode::buffer_too_small, {.size_needed = detail::framed_size(framing, size)});
}

}
