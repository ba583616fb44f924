// Rebuilds libprotobuf's message from what `read` hands over, by the rules of the manual: assign a
// number or a string, merge into a singular sub-message, and replace a map's value.
#pragma once

#include <wirespan/reader.hpp>

#include "agreement.hpp"
#include "dice.hpp"
#include "support/guarded_buffer.hpp"

namespace differential {

template <class T>
Atom atom_of(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return {std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(value)};
  } else if constexpr (std::is_class_v<T>) {
    return {.text = std::string(std::string_view(value))};
  } else {
    return {static_cast<std::uint64_t>(value)};
  }
}

/// Leaves one sub-message in `unopened_odds` alone, and then notes that it has.
struct Rebuilding {
  Dice& dice;
  std::size_t unopened_odds;
  bool whole = true;

  bool opens() {
    const bool skipped = unopened_odds != 0 && dice.one_in(unopened_odds);
    whole &= !skipped;
    return !skipped;
  }
};

template <class M>
void rebuild(const wirespan::Reader<M>& message, const Oracle& target, Rebuilding& run);

/// The handlers of one message. They take numbers, not fields, so that like fields share their
/// code.
struct Rebuilder {
  const Oracle& target;
  Rebuilding& run;

  template <class Field, class... Parts>
  void operator()(Field, const Parts&... parts) const {
    take(Field::number, parts...);
  }

  void operator()(const wirespan::RawField& field) const {
    std::string bytes(field.payload.size() + 20, '\0');
    wirespan::RawWriter writer(bytes);
    writer.write(field);
    // Bytes that `read` refuses later may be refused here.
    static_cast<void>(target.merge(wirespan::Bytes(must(writer.finish(), "RawWriter"))));
  }

  template <class T>
  void take(std::uint32_t number, const T& value) const {
    target.put(number, atom_of(value));
  }

  template <class M>
  void take(std::uint32_t number, const wirespan::Reader<M>& child) const {
    if (run.opens()) rebuild(child, target.open(number), run);
  }

  template <class K, class V>
  void take(std::uint32_t number, const K& key, const V& value) const {
    static_cast<void>(target.erase_entry(number, atom_of(key)));
    const Oracle entry = target.edit_entry(number, atom_of(key));
    Rebuilder{entry, run}.take(2, value);
  }
};

/// Calls `read(handlers...)` with those of every field, and at times those of the extensions.
template <class M>
auto with_rebuilders(const Oracle& target, Rebuilding& run, auto read) {
  const Rebuilder rebuilder{target, run};
  if constexpr (std::tuple_size_v<decltype(extensions_of<M>)> != 0) {
    if (!run.dice.one_in(3)) {
      return std::apply(
          [&]<class... Extension>(Extension...) {
            return read(wirespan::on_any(rebuilder), wirespan::on_unknown(rebuilder),
                        wirespan::on<Extension{}>([&](const auto& value) {
                          rebuilder.take(Extension::number, value);
                        })...);
          },
          extensions_of<M>);
    }
  }
  return read(wirespan::on_any(rebuilder), wirespan::on_unknown(rebuilder));
}

template <class M>
void rebuild(const wirespan::Reader<M>& message, const Oracle& target, Rebuilding& run) {
  with_rebuilders<M>(target, run,
                     [&](const auto&... handlers) { return message.read(handlers...); });
}

/// `read` has the verdict and the error of `validate`, and its handlers rebuild libprotobuf's
/// message.
template <wirespan::Message M>
bool expect_read_rebuilds_in_place(std::string_view bytes, Dice& dice) {
  const wirespan::ReadOptions options{
      .partial = dice.one_in(2),
      .max_depth = dice.one_in(8) ? static_cast<int>(dice.below(5)) : 100,
      .extensions = known_to<M>};
  const wirespan::Error theirs =
      wirespan::validate<M>(bytes, {options.partial, options.max_depth, options.extensions})
          .error();
  const bool good = theirs.code() == wirespan::ErrorCode::ok;
  const Oracle expected = oracle_for<M>();
  expect(!good || expected.merge(bytes), "libprotobuf accepts what validate does");
  for (const bool skips : {false, true}) {
    wirespan::ReadOptions chosen = options;
    chosen.skip_unread = skips;
    Rebuilding run{dice, dice.one_in(4) ? 3U : 0U};
    const Oracle rebuilt = expected.fresh();
    const wirespan::Error ours = with_rebuilders<M>(rebuilt, run, [&](const auto&... handlers) {
      return wirespan::read<M>(bytes, chosen, handlers...).error();
    });
    if (!skips || ours.code() != wirespan::ErrorCode::ok)
      expect_same(ours.message(), theirs.message(), "the errors of read and validate");
    if (good && run.whole)
      expect_same(rebuilt.list().text, expected.list().text, "the values that were read");
  }
  return good;
}

/// The same against each guard page. Returns whether the bytes were good.
template <wirespan::Message M>
bool expect_read_rebuilds(std::string_view input, Dice& dice) {
  bool good = false;
  support::at_each_guard(
      input, [&](std::string_view bytes) { good = expect_read_rebuilds_in_place<M>(bytes, dice); });
  return good;
}

}  // namespace differential
