#include "loaded.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <set>

#include "glance.hpp"
#include "random_schema.hpp"
#include "reflecting.hpp"

namespace differential {
namespace {

namespace pb = google::protobuf;
using wirespan::MessageView;
using wirespan::SchemaPool;

void expect_same_contents(const SchemaPool& pool, MessageView message, const Oracle& oracle,
                          Dice& dice) {
  Reflector(dice).compare(message, oracle);
  const wirespan::Extensions known = pool;
  const Listing listing = oracle.list();
  wirespan::Arena arena;
  for (const bool canonical : {false, true}) {
    const wirespan::EncodeOptions options{
        .canonical = canonical, .partial = true, .extensions = known};
    const std::string bytes = must(wirespan::encode_to<std::string>(message, options), "encode_to");
    expect(must(wirespan::encoded_size(message, options), "encoded_size") == bytes.size(),
           "encoded_size is the size");
    const Oracle reread = oracle.fresh();
    expect(reread.merge(bytes), "libprotobuf reads what was encoded");
    expect_same(reread.list().text, listing.text, "the values after encoding");
    if (canonical && !oracle.finds_wide_enum_value(bytes))
      expect_same(bytes, oracle.canonical(), "the canonical bytes");
  }
  expect(must(wirespan::missing_required(message, known), "missing_required").empty() ==
             oracle.complete(),
         "missing_required agrees with IsInitialized");
  const MessageView copy = must(wirespan::clone(message, arena), "clone");
  expect(copy == message, "a clone is equal");
  expect(wirespan::hash(copy) == wirespan::hash(message), "a clone has the same hash");
}

bool expect_same_in(const SchemaPool& pool, const Oracle& type, std::string_view input,
                    Dice& dice) {
  const wirespan::MessageDescriptor& loaded = *pool.find_message(type.type().full_name());
  const std::vector<char> bytes(input.begin(), input.end());  // So that ASan sees an over-read.
  const Oracle oracle = type.fresh();
  const Verdict verdict = expect_same_errors(input, oracle, [&](bool partial) {
    return wirespan::validate(loaded, bytes, {.partial = partial, .extensions = pool}).error();
  });
  if (verdict > Verdict::incomplete) return false;

  wirespan::Arena arena;
  const auto decode = [&](wirespan::Bytes from) {
    return must(wirespan::decode(loaded, from, arena, {.partial = true, .extensions = pool}),
                "decode");
  };
  const wirespan::MessageRef message = decode(bytes);
  expect_same_contents(pool, message, oracle, dice);

  Reflector reflector(dice);
  const Oracle before = oracle.copy();
  reflector.borrow_from(decode(bytes), before);
  for (std::size_t n = dice.below(6); n != 0; --n) reflector.edit(message, oracle);
  const std::string more = random_wire(type, dice, 12);
  const wirespan::MergeOptions options{.partial = true, .extensions = pool};
  if (dice.one_in(2) || oracle.would_merge_by_spelling(more)) {
    must(merge(message, more, arena, options), "merging bytes");
    expect(oracle.merge(more), "random bytes are well-formed");
  } else {
    must(merge(message, decode(more), arena, options), "merging a message");
    const Oracle source = type.fresh();
    expect(source.merge(more), "random bytes are well-formed");
    oracle.merge(source);
  }
  expect_same_contents(pool, message, oracle, dice);
  return true;
}

}  // namespace

std::string descriptor_set_of(const Oracle& type) {
  pb::FileDescriptorSet set;
  std::set<const pb::FileDescriptor*> seen;
  for (std::vector files{type.type().file()}; !files.empty();) {
    const pb::FileDescriptor* const file = files.back();
    files.pop_back();
    if (!seen.insert(file).second) continue;
    file->CopyTo(set.add_file());
    for (int i = 0; i < file->dependency_count(); ++i) files.push_back(file->dependency(i));
  }
  return set.SerializeAsString();
}

const SchemaPool& pool_for(const Oracle& type) {
  static std::map<const pb::FileDescriptor*, SchemaPool> pools;
  const auto [place, is_new] = pools.try_emplace(type.type().file());
  if (is_new) place->second = must(SchemaPool::load(descriptor_set_of(type)), "load");
  return place->second;
}

void glance_when_loaded(const Oracle& type, Witness& witness) {
  const SchemaPool& pool = pool_for(type);
  wirespan::Arena arena;
  const auto message = wirespan::decode(*pool.find_message(type.type().full_name()), witness.bytes,
                                        arena, {.partial = witness.partial, .extensions = pool});
  if (!witness.admits(message.error())) return;
  const wirespan::EncodeOptions options{.canonical = true, .partial = true, .extensions = pool};
  witness.expect_canonical(must(wirespan::encode_to<std::string>(*message, options), "encode_to"));
}

bool expect_same_when_loaded(const Oracle& type, std::string_view input, Dice& dice) {
  return expect_same_in(pool_for(type), type, input, dice);
}

std::size_t expect_same_on_a_random_schema(Dice& dice) {
  const auto [set, names] = random_schema(dice);
  const SchemaPool pool = must(SchemaPool::load(set), "load");
  std::size_t good = 0;
  for (const std::string& name : names) {
    const Oracle type = Oracle::dynamic(name, set);
    for (std::size_t turn = 0; turn < inputs_of_a_random_schema / names.size(); ++turn) {
      const std::string bytes = random_wire(type, dice, 20);
      good +=
          expect_same_in(pool, type, turn % 2 == 0 ? bytes : damaged(bytes, dice), dice) ? 1U : 0U;
    }
  }
  return good;
}

}  // namespace differential
