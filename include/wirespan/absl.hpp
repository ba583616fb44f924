// Abseil's statuses, Cords and string formatting. Link wirespan::absl.
//
// `absl::Hash` needs nothing from here: it finds the `std::hash` of messages and of `Owned`.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/cord.h>

#include "internal/io/pinned.hpp"
#include "pieces.hpp"
#include "text.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

constexpr absl::StatusCode status_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::ok: return absl::StatusCode::kOk;
    case ErrorCode::too_deep:
    case ErrorCode::too_large:
    case ErrorCode::too_fragmented:
    case ErrorCode::buffer_too_small: return absl::StatusCode::kResourceExhausted;
    case ErrorCode::buffer_in_use:
    case ErrorCode::writer_busy: return absl::StatusCode::kFailedPrecondition;
    case ErrorCode::truncated:
    case ErrorCode::checksum_mismatch: return absl::StatusCode::kDataLoss;
    case ErrorCode::io_failure: return absl::StatusCode::kUnavailable;
    default: return absl::StatusCode::kInvalidArgument;
  }
}

/// In some builds of Abseil this is not `std::string_view`.
inline absl::string_view absl_view(std::string_view text) { return {text.data(), text.size()}; }

}

/// A status with the error's message.
inline absl::Status to_status(const Error& error) {
  return {detail::status_code(error.code()), error.message()};
}

/// Any result's verdict. The errors of text and JSON become `kInvalidArgument`.
template <class T, class E>
absl::Status to_status(const Result<T, E>& result) {
  if (result.has_value()) return absl::OkStatus();
  if constexpr (std::same_as<E, Error>) {
    return to_status(result.error());
  } else {
    return absl::InvalidArgumentError(result.error().message());
  }
}

/// The value borrows whatever it borrowed in the result.
template <std::movable T, class E>
absl::StatusOr<T> to_status_or(Result<T, E> result) {
  if (!result.has_value()) return to_status(result);
  return *std::move(result);
}

/// Decodes a Cord: in place if it is flat, and otherwise from one copy. The result is an `Owned<M>`
/// that pins the bytes, or an `M` that owns its contents, so the Cord may change or go.
template <detail::Decodable M>
Result<detail::Kept<M>> decode_cord(const absl::Cord& cord, const DecodeOptions& options = {}) {
  if (cord.size() > max_message_size) return Error(ErrorCode::too_large);
  // On the heap, because a tiny Cord has its bytes inside the object.
  const auto kept = std::make_shared<absl::Cord>(cord);
  const absl::string_view flat = kept->Flatten();
  return detail::decode_pinned<M>(Pin{kept, Bytes(flat.data(), flat.size())}, options);
}

/// Encodes into a Cord that borrows nothing.
template <detail::Decodable M>
Result<absl::Cord> encode_to_cord(const M& message, const EncodeOptions& options = {}) {
  Result<std::string> bytes = encode_to<std::string>(message, options);
  if (!bytes) return bytes.error();
  if (bytes->size() < large_payload_size) return absl::Cord(detail::absl_view(*bytes));
  // Cord's constructor from a string does not link between clang 18 or later and g++'s Abseil.
  auto owner = std::make_unique<const std::string>(*std::move(bytes));
  const absl::string_view view = detail::absl_view(*owner);
  return absl::MakeCordFromExternal(view, [kept = std::move(owner)] {});
}

/// The same, but if the message was decoded or has pins, a payload of `large_payload_size` bytes or
/// more is shared, not copied: the Cord keeps the message's contents alive.
template <Message M>
Result<absl::Cord> encode_to_cord(const Owned<M>& message, const EncodeOptions& options = {}) {
  if (!detail::has_bytes_to_share(message)) return encode_to_cord(*message, options);
  absl::Cord cord;
  const auto size = detail::encode_sharing(
      message, options, [&](Bytes piece) { cord.Append(detail::absl_view(piece)); },
      [&](Bytes payload, std::shared_ptr<const void> owner) {
        cord.Append(
            absl::MakeCordFromExternal(detail::absl_view(payload), [kept = std::move(owner)] {}));
      });
  if (!size) return size.error();
  return cord;
}

/// For `absl::StrCat`, `%v` and logging, in Abseil 20230125 and later.
template <class Sink>
void AbslStringify(Sink& sink, const Error& error) {
  sink.Append(error.message());
}

/// The text format on one line, as for a bare message.
template <class Sink, Message M>
void AbslStringify(Sink& sink, const Owned<M>& message) {
  sink.Append(detail::PrintingNeedsTextHpp<M>::one_line(*message));
}

}
