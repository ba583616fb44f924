// Reads and edits by reflection, beside libprotobuf's.
#pragma once

#include <map>
#include <wirespan/reflection.hpp>

#include "agreement.hpp"
#include "random_wire.hpp"

namespace differential {

class Reflector {
 public:
  explicit Reflector(Dice& dice) : dice_(dice) {}

  /// Compares every field, at every level.
  void compare(wirespan::MessageView message, const Oracle& oracle);
  /// The same, and keeps every sub-message as a value for later edits, so it must not change.
  void borrow_from(wirespan::MessageView message, const Oracle& oracle);
  /// Makes one change to both, at any depth.
  void edit(wirespan::MessageRef message, const Oracle& oracle);

 private:
  /// One value, in both libraries' forms.
  struct Pair {
    wirespan::Value ours;
    Atom theirs;
  };

  void compare_value(const wirespan::Value& value, const Oracle& owner, std::uint32_t number,
                     const Atom& expected);
  /// Nothing, for a type of message that was never borrowed.
  wirespan::Maybe<Pair> choose_value(const Oracle& owner, std::uint32_t number);
  wirespan::FieldKey key_for(const wirespan::FieldDescriptor& field);

  Dice& dice_;
  wirespan::Arena arena_;
  bool borrowing_ = false;
  std::map<const google::protobuf::Descriptor*, std::vector<Pair>> borrowed_;
};

/// Edits the message in these well-formed bytes `count` times through a `MessageRef`.
template <wirespan::Message M>
void expect_same_reflection(std::string_view bytes, Dice& dice, std::size_t count) {
  const Oracle oracle = oracle_for<M>();
  expect(oracle.merge(bytes), "the bytes to edit are well-formed");
  const Oracle before = oracle.copy();
  Reflector reflector(dice);
  wirespan::Arena arena;
  const M lazy = decoded<M>(bytes);
  const M cloned = must(wirespan::clone(lazy, arena), "clone");
  reflector.borrow_from(lazy, before);
  reflector.borrow_from(cloned, before);

  M message = dice.one_in(2) ? lazy : cloned;
  for (std::size_t step = 0; step < count; ++step) reflector.edit(message, oracle);
  reflector.compare(message, oracle);
  expect_same_message(message, oracle);
  expect_same(list(cloned).text, before.list().text, "the values of an earlier copy");
}

}  // namespace differential
