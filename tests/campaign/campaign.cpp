// Usage: campaign INPUTS SEED [FIRST_ROUND]
//
// Compares wirespan with libprotobuf on at least that many inputs in each thorough way, and prints
// the counts. Each round spells one random message. That and its damaged copies get a glance, and
// the message and one copy get the thorough checks. It fails for a disagreement that the manual
// does not state, and for a way that stays short of its inputs.
#include <iomanip>
#include <iostream>
#include <map>
#include <optional>
#include <ranges>

#include "differential/glance.hpp"
#include "differential/loaded.hpp"
#include "differential/message_set.hpp"
#include "differential/random_wire.hpp"
#include "formats.hpp"
#include "random_subjects.hpp"
#include "support/files.hpp"

namespace campaign {
namespace {

using namespace differential;

constexpr std::size_t most_damaged_copies = 12;
constexpr std::size_t rounds_for_each_loaded_schema = 100;
constexpr std::uint64_t most_reports = 10;

struct Trial {
  const Subject& subject;
  const Oracle& type;
  const std::string& bytes;
  Dice& dice;
};

/// A thorough check. It returns the number of inputs that it compared.
struct Way {
  const char* name;
  bool takes_damage;
  std::size_t (*run)(const Trial& trial);
};

std::size_t if_built(auto* check, auto&&... arguments) {
  if (check != nullptr) check(arguments...);
  return check != nullptr ? 1 : 0;
}

template <auto Check>
std::size_t on_bytes(const Trial& trial) {
  return if_built(trial.subject.*Check, trial.bytes, trial.dice);
}

template <auto Check>
std::size_t with_edits(const Trial& trial) {
  return if_built(trial.subject.*Check, trial.bytes, trial.dice, 1 + trial.dice.below(8));
}

constexpr Way ways[] = {
    {"decode, every accessor, encode", true,
     [](const Trial& t) { return if_built(t.subject.read, t.bytes); }},
    {"read", true, on_bytes<&Subject::rebuild>},
    {"peek", true, on_bytes<&Subject::peek>},
    {"Mutable", true, on_bytes<&Subject::read_owned>},
    {"run-time types, with edits", true,
     [](const Trial& t) { return if_built(&expect_same_when_loaded, t.type, t.bytes, t.dice); }},
    {"gather output", true, on_bytes<&Subject::pieces>},
    {"Writer", false,
     [](const Trial& t) { return if_built(t.subject.write, settled(t.type, t.bytes), t.dice); }},
    {"encode from values", false,
     [](const Trial& t) { return if_built(t.subject.build, settled(t.type, t.bytes)); }},
    {"edits of a lazy struct", false, with_edits<&Subject::edit>},
    {"edits of a Mutable", false, with_edits<&Subject::edit_owned>},
    {"edits by reflection", false, with_edits<&Subject::reflect>},
    {"text", false, [](const Trial& t) { return expect_same_text(t.type, t.bytes, t.dice); }},
    {"JSON", false, [](const Trial& t) { return expect_same_json(t.type, t.bytes, t.dice); }}};

class Campaign {
 public:
  Campaign(std::uint64_t wanted, std::uint64_t seed) : wanted_(wanted), seed_(seed) {
    std::ranges::sort(random_subjects(), {}, &Subject::name);
    for (const Way& way : ways) thorough_[way.name] = 0;
  }

  void play(std::uint64_t round) {
    round_ = round;
    Dice dice((seed_ << 40) + round);
    Dice later(dice.bits());
    if (round % rounds_for_each_loaded_schema == 0) try_a_loaded_schema(Dice(later.bits()));
    const std::vector<Subject>& group = dice.one_in(2) ? tangle_ : random_subjects();
    const Subject& subject = group[dice.below(group.size())];
    const Oracle type = Oracle::generated(subject.name);
    const std::string good = spell(type, dice);
    glance_at({subject, type, good, dice});
    std::string hurt = good;
    // A short message has few ways to be damaged.
    for (std::size_t n = std::min(2 * good.size(), most_damaged_copies); n != 0; --n) {
      std::string copy = damaged(good, dice);
      if (subject.name == "tangle.Bag" && oddity_of_message_set(copy) != Oddity::none) continue;
      hurt = std::move(copy);
      glance_at({subject, type, hurt, dice});
    }
    for (const Way& way : ways) {
      Dice own(later.bits());  // So that a round can be replayed, whichever ways were done by then.
      if (thorough_[way.name] >= wanted_) continue;
      look_closely(way, {subject, type, good, own});
      if (way.takes_damage) look_closely(way, {subject, type, hurt, own});
    }
  }

  [[nodiscard]] bool is_complete() const {
    return std::ranges::min(thorough_ | std::views::values) >= wanted_;
  }
  [[nodiscard]] bool has_seen_enough_failures() const { return failures_ >= most_reports; }

  /// Returns whether all was well.
  [[nodiscard]] bool report() const {
    const auto row = [](std::string_view name, std::uint64_t count) {
      std::cout << std::setw(12) << count << "  " << name << '\n';
    };
    row("inputs to decode, Mutable and run-time types", inputs_);
    for (const auto& [name, count] : outcomes_) row(std::string("  ").append(name), count);
    row("random schemas compiled", random_subjects().size());
    row("random schemas loaded", loaded_schemas_);
    row("  inputs to them", loaded_schemas_ * inputs_of_a_random_schema);
    for (const auto& [name, count] : thorough_) row(std::string("thorough: ").append(name), count);
    row("disagreements", failures_);
    if (inputs_ == 0) return false;
    return failures_ == 0 && is_complete();
  }

 private:
  static std::string spell(const Oracle& type, Dice& dice) {
    std::string bytes = random_wire(type, dice, dice.one_in(3) ? 40 : 12);
    if (dice.one_in(4)) bytes += random_wire(type, dice, 12);
    if (dice.one_in(200)) bytes += sized_wire(type, dice, size_near_a_threshold(dice));
    return bytes;
  }

  void watch(std::string_view what, std::string_view type, std::string_view bytes, auto check) {
    if (failed_round_ == round_) return;  // Its other inputs would say the same.
    try {
      check();
    } catch (const Mismatch& mismatch) {
      ++failures_;
      failed_round_ = round_;
      std::cout << "round " << round_ << ", " << what << ", " << type << ' '
                << support::to_hex(bytes) << ": " << mismatch.what() << "\n\n";
    }
  }

  void try_a_loaded_schema(Dice dice) {
    watch("a random schema", "", "", [&] { expect_same_on_a_random_schema(dice); });
    ++loaded_schemas_;
  }

  void glance_at(const Trial& trial) {
    watch("a glance", trial.subject.name, trial.bytes, [&] {
      Witness witness(trial.type, trial.bytes, trial.dice.one_in(2));
      trial.subject.glance(witness);
      glance_when_loaded(trial.type, witness);
      ++inputs_;
      ++outcomes_[outcome_of(witness)];
    });
  }

  static const char* outcome_of(const Witness& witness) {
    if (witness.has_overlong_tag) return "stated difference: a tag past 32 bits";
    if (witness.has_wide_enum_value) return "stated difference: an enum value past 32 bits";
    if (witness.verdict == Verdict::past_a_limit) return "past a stated limit";
    return witness.verdict == Verdict::rejected ? "malformed" : "well-formed";
  }

  void look_closely(const Way& way, const Trial& trial) {
    watch(way.name, trial.subject.name, trial.bytes,
          [&] { thorough_[way.name] += way.run(trial); });
  }

  const std::vector<Subject> tangle_ = tangle_subjects();
  std::uint64_t wanted_;
  std::uint64_t seed_;
  std::uint64_t round_ = 0;
  std::optional<std::uint64_t> failed_round_;
  std::uint64_t inputs_ = 0;
  std::uint64_t loaded_schemas_ = 0;
  std::uint64_t failures_ = 0;
  std::map<std::string_view, std::uint64_t> outcomes_;
  std::map<std::string_view, std::uint64_t> thorough_;
};

}  // namespace
}  // namespace campaign

int main(int count, char** words) {
  if (count < 3 || count > 4) {
    std::cerr << "usage: campaign INPUTS SEED [FIRST_ROUND]\n";
    return 2;
  }
  const std::uint64_t inputs = std::stoull(words[1]);
  campaign::Campaign campaign(inputs, std::stoull(words[2]));
  std::uint64_t round = count == 4 ? std::stoull(words[3]) : 0;
  // Not every type has every way, but half of the rounds are of types that do.
  const std::uint64_t last = round + 4 * inputs + 100;
  while (round != last && !campaign.is_complete() && !campaign.has_seen_enough_failures())
    campaign.play(round++);
  return campaign.report() ? 0 : 1;
}
