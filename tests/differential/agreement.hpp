// What must hold between a message of wirespan's and libprotobuf's. Each check throws `Mismatch`.
#pragma once

#include <vector>

#include "subjects.hpp"
#include "walk.hpp"

namespace differential {

template <wirespan::Message M>
Oracle oracle_for() {
  return Oracle::generated(wirespan::type_name<M>);
}

template <class T, class E>
// NOLINTNEXTLINE(performance-unnecessary-value-param): its value is moved out, if it has one.
T must(wirespan::Result<T, E> result, const char* call) {
  if (!result.has_value())
    throw Mismatch(std::string(call) + " failed: " + result.error().message());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

template <wirespan::Message M>
M decoded(wirespan::Bytes bytes) {
  return must(wirespan::decode<M>(bytes, {.partial = true, .extensions = known_to<M>}), "decode");
}

template <wirespan::Message M>
std::string encoded(const M& message, bool canonical = false) {
  const wirespan::EncodeOptions options{
      .canonical = canonical, .partial = true, .extensions = known_to<M>};
  return must(wirespan::encode_to<std::string>(message, options), "encode_to");
}

/// Every value, read in every way. Returns false if the format leaves the bytes open.
template <wirespan::Message M>
bool expect_same_values(const M& message, const Oracle& oracle) {
  const Listing theirs = oracle.list();
  bool exact = !theirs.bytes_may_differ;
  for (const Way way : all_ways) {
    const Listing ours = list(message, way);
    expect_same(ours.text, theirs.text, "the values");
    exact &= !ours.bytes_may_differ;
  }
  return exact;
}

/// Values, both kinds of output, sizes, required fields, copies, equality and hashes.
template <wirespan::Message M>
void expect_same_message(const M& message, const Oracle& oracle) {
  constexpr wirespan::Extensions known = known_to<M>;
  const bool exact = expect_same_values(message, oracle);
  const std::string canonical = encoded(message, true);
  if (exact) expect_same(canonical, oracle.canonical(), "the canonical bytes");

  const std::string passed = encoded(message);
  const Oracle reread = oracle.fresh();
  expect(reread.merge(passed), "libprotobuf reads what was encoded");
  expect_same(reread.list().text, oracle.list().text, "the values after encoding");
  if (exact) expect_same(reread.canonical(), canonical, "the bytes after encoding");

  const bool complete = oracle.complete();
  expect(must(wirespan::missing_required(message, known), "missing_required").empty() == complete,
         "missing_required agrees with IsInitialized");
  for (const bool sorted : {false, true}) {
    const std::string& bytes = sorted ? canonical : passed;
    const wirespan::EncodeOptions options{.canonical = sorted, .extensions = known};
    expect(must(wirespan::encoded_size(message, options), "encoded_size") == bytes.size(),
           "encoded_size is the size");
    std::vector<char> buffer(bytes.size());
    const auto written = wirespan::encode(message, buffer, options);
    const bool in_items = wirespan::descriptor<M>().message_set;  // Which are judged one by one.
    if (in_items && written.error().code() == wirespan::ErrorCode::too_fragmented) continue;
    if (complete) {
      expect_same(wirespan::Bytes(must(written, "encode")), bytes, "the bytes in an exact buffer");
    } else {
      expect(written.error().code() == wirespan::ErrorCode::missing_required,
             "encode refuses an incomplete message");
    }
  }

  wirespan::Arena arena;
  const M copy = must(wirespan::clone(message, arena), "clone");
  expect_same(encoded(copy, true), canonical, "the bytes of a clone");
  const M again = decoded<M>(passed);
  expect(copy == message, "a copy is equal");
  expect(message == again, "== ignores the encoding");
  expect(wirespan::hash(copy) == wirespan::hash(message), "a clone has the same hash");
  expect(wirespan::hash(again) == wirespan::hash(message), "the hash ignores the encoding");
  // Canonical output can give an absent map value a level of its own.
  if (const auto sorted = wirespan::decode<M>(canonical, {.partial = true, .max_depth = 101})) {
    expect(wirespan::equal(*sorted, message, known), "canonical bytes decode to an equal message");
    expect(!known.empty() || wirespan::hash(*sorted) == wirespan::hash(message),
           "canonical bytes decode to the same hash");
  } else {
    throw Mismatch("canonical bytes were refused: " + sorted.error().message());
  }
}

/// libprotobuf drops the high bits of a five-byte tag. The conformance suite requires a refusal.
inline bool is_overlong_tag(const wirespan::Error& error, std::string_view bytes) {
  const std::string_view tag = bytes.substr(static_cast<std::size_t>(error.offset()), 5);
  const auto continues = [](char byte) { return (byte & 0x80) != 0; };
  return error.code() == wirespan::ErrorCode::invalid_tag && tag.size() == 5 &&
         std::all_of(tag.begin(), tag.end() - 1, continues) && (tag[4] & 0x70) != 0;
}

/// Holds an error to libprotobuf's verdict, and gives that, or the one that the manual puts in its
/// place.
inline Verdict expect_same_error(const wirespan::Error& error, std::string_view bytes, bool partial,
                                 Verdict theirs) {
  using wirespan::ErrorCode;
  const bool well_formed = theirs != Verdict::rejected;
  expect(error.offset() <= bytes.size(), "an error lies in the input");
  if (is_overlong_tag(error, bytes)) return Verdict::rejected;
  if (well_formed && error.code() == ErrorCode::too_fragmented) return Verdict::past_a_limit;
  const bool accepted = partial ? well_formed : theirs == Verdict::accepted;
  if ((error.code() == ErrorCode::ok) != accepted ||
      (error.code() == ErrorCode::missing_required) != (well_formed && !accepted)) {
    throw Mismatch(std::string("libprotobuf ") + (accepted ? "accepts" : "rejects") +
                   " these bytes, and decode says: " + error.message());
  }
  return theirs;
}

inline Verdict verdict_of(bool well_formed, const Oracle& oracle) {
  if (!well_formed) return Verdict::rejected;
  return oracle.complete() ? Verdict::accepted : Verdict::incomplete;
}

/// Parses the bytes into `oracle`, and compares `error_of(partial)` with its verdict.
Verdict expect_same_errors(std::string_view bytes, const Oracle& oracle,
                           std::invocable<bool> auto error_of) {
  const Verdict theirs = verdict_of(oracle.merge(bytes), oracle);
  for (const bool partial : {true, false}) {
    const Verdict ours = expect_same_error(error_of(partial), bytes, partial, theirs);
    if (ours != theirs) return ours;
  }
  return theirs;
}

/// The same for `decode` and `validate`.
template <wirespan::Message M>
Verdict expect_same_verdict(std::string_view bytes, const Oracle& oracle) {
  return expect_same_errors(bytes, oracle, [bytes](bool partial) {
    const wirespan::DecodeOptions options{.partial = partial, .extensions = known_to<M>};
    const wirespan::Error error = wirespan::decode<M>(bytes, options).error();
    expect_same(wirespan::validate<M>(bytes, options).error().message(), error.message(),
                "the errors of validate and decode");
    return error;
  });
}

/// The verdict on any bytes, and all that `expect_same_message` checks if they are well-formed.
template <wirespan::Message M>
Verdict expect_same_reading(std::string_view input) {
  const std::vector<char> exact(input.begin(), input.end());  // So that ASan sees an over-read.
  const Oracle oracle = oracle_for<M>();
  const Verdict verdict = expect_same_verdict<M>({exact.data(), exact.size()}, oracle);
  if (verdict <= Verdict::incomplete) expect_same_message(decoded<M>(exact), oracle);
  return verdict;
}

}  // namespace differential
