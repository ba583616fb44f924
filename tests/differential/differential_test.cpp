// wirespan beside libprotobuf. WIRESPAN_ROUNDS multiplies the number of random inputs, and
// WIRESPAN_SEED gives other ones.
#include <array>
#include <cstdlib>
#include <functional>

#include "random_wire.hpp"
#include "subjects.hpp"
#include "support/catch.hpp"
#include "support/corpus.hpp"

namespace differential {
namespace {

/// Its items are judged one by one, and libprotobuf hoists stray fields out of them.
constexpr std::string_view message_set = "tangle.Bag";

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

std::vector<Subject> all_subjects() {
  std::vector<Subject> all;
  for (const auto& some : {tangle_subjects(), wire_case_subjects(), tensorflow_subjects()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

Subject subject_named(std::string_view name) {
  for (const Subject& subject : all_subjects()) {
    if (subject.name == name) return subject;
  }
  throw Mismatch("no subject is called " + std::string(name));
}

struct Trial {
  const Subject& subject;
  Oracle oracle;
  Dice dice;
  std::string input{};  ///< Shown on failure.
};

/// Runs `count` trials for each subject, and reports the shortest input that fails.
void for_each_trial(std::uint64_t count, const std::function<void(Trial&)>& run) {
  const std::uint64_t first = setting("WIRESPAN_SEED", 0) << 32;
  for (const Subject& subject : all_subjects()) {
    std::string report;
    std::uint64_t failures = 0;
    std::size_t shortest = std::string::npos;
    for (std::uint64_t i = 0; i < count * setting("WIRESPAN_ROUNDS", 1); ++i) {
      Trial trial{subject, Oracle::generated(subject.name), Dice(first + i)};
      try {
        run(trial);
      } catch (const Mismatch& mismatch) {
        ++failures;
        if (trial.input.size() >= shortest) continue;
        shortest = trial.input.size();
        report = "trial " + std::to_string(i) + ", input " + support::to_hex(trial.input) + ": " +
                 mismatch.what();
      }
    }
    INFO(subject.name << ", " << report);
    CHECK(failures == 0);
  }
}

/// How often each verdict was given, to show that the inputs reach them all.
class Tally {
 public:
  void add(Verdict verdict) { ++counts_.at(static_cast<std::size_t>(verdict)), ++total_; }
  [[nodiscard]] double share(Verdict verdict) const {
    return counts_.at(static_cast<std::size_t>(verdict)) / total_;
  }

 private:
  std::array<double, 4> counts_{};
  double total_ = 0;
};

TEST_CASE("random messages agree in both directions") {
  for_each_trial(40, [](Trial& trial) {
    const Oracle spelled = trial.oracle.fresh();
    expect(spelled.merge(random_wire(spelled, trial.dice)), "random bytes are well-formed");
    trial.input = spelled.canonical();
    expect(trial.oracle.merge(trial.input), "libprotobuf reads its own bytes");
    trial.subject.read(trial.input);
    trial.subject.build(trial.oracle);
  });
}

TEST_CASE("every truncation gets libprotobuf's verdict") {
  Tally tally;
  for_each_trial(20, [&](Trial& trial) {
    for (trial.input = random_wire(trial.oracle, trial.dice, 20); !trial.input.empty();) {
      trial.input.pop_back();
      tally.add(trial.subject.judge(trial.input));
    }
  });
  CHECK(tally.share(Verdict::accepted) > 0.01);
  CHECK(tally.share(Verdict::rejected) > 0.5);
}

TEST_CASE("any spelling reads as libprotobuf reads it") {
  Tally tally;
  for_each_trial(100, [&](Trial& trial) {
    trial.input = random_wire(trial.oracle, trial.dice);
    if (trial.dice.one_in(3))
      trial.input += trial.dice.one_in(2) ? trial.input : random_wire(trial.oracle, trial.dice);
    const Verdict verdict = trial.subject.read(trial.input);
    expect(verdict != Verdict::past_a_limit || trial.subject.name == message_set,
           "no limit is near");
    tally.add(verdict);
  });
  CHECK(tally.share(Verdict::accepted) > 0.5);
  CHECK(tally.share(Verdict::incomplete) > 0.02);
  CHECK(tally.share(Verdict::rejected) == 0);
}

TEST_CASE("damaged input reads as libprotobuf reads it") {
  Tally tally;
  for_each_trial(300, [&](Trial& trial) {
    if (trial.subject.name == message_set) return;
    trial.input = damaged(random_wire(trial.oracle, trial.dice, 12), trial.dice);
    tally.add(trial.subject.read(trial.input));
  });
  CHECK(tally.share(Verdict::accepted) > 0.1);
  CHECK(tally.share(Verdict::rejected) > 0.3);
  CHECK(tally.share(Verdict::past_a_limit) < 0.01);
}

TEST_CASE("peek agrees with decode") {
  for_each_trial(200, [](Trial& trial) {
    if (trial.subject.peek == nullptr) return;
    trial.input = random_wire(trial.oracle, trial.dice);
    if (trial.dice.one_in(3)) trial.input = damaged(trial.input, trial.dice);
    trial.subject.peek(trial.input, trial.dice);
  });
}

TEST_CASE("edits and merges give libprotobuf's message") {
  for_each_trial(60, [](Trial& trial) {
    for (std::size_t n = trial.dice.below(3); n != 0; --n) {
      trial.input += random_wire(trial.oracle, trial.dice, 20);
    }
    trial.subject.edit(trial.input, trial.dice, 1 + trial.dice.below(16));
  });
}

TEST_CASE("the wire cases read as libprotobuf reads them") {
  for (const support::WireCase& row : support::wire_cases()) {
    if (row.message == "wirecases.p2.Need") continue;  // NeedBox holds it.
    INFO(row.name);
    CHECK((subject_named(row.message).read(row.input) == Verdict::accepted) ==
          (row.verdict == "ok"));
  }
}

TEST_CASE("TensorFlow's requests and attributes encode back to the same bytes") {
  if (support::skipped_without_corpus()) return;
  std::size_t count = 0;
  for (const support::CorpusFile& file : support::corpus_files()) {
    if (file.path != "tensorflow/recv_tensor_requests.delimited" &&
        file.path != "tensorflow/device_attributes.pb") {
      continue;
    }
    const Subject subject = subject_named(file.message);
    for (const std::string& bytes : file.messages) {
      INFO(file.path << ", message " << count++);
      REQUIRE(subject.read(bytes) == Verdict::accepted);
      REQUIRE(subject.forward(bytes) == bytes);
    }
  }
  CHECK(count == 281 + 1);
}

TEST_CASE("corpus files have libprotobuf's values") {
  if (support::skipped_without_corpus()) return;
  const std::vector<CorpusType> types = corpus_types();
  std::size_t count = 0;
  for (const support::CorpusFile& file : support::corpus_files()) {
    // tests/streams compares TensorFlow's framed files.
    if (file.framing != "none" && file.message.starts_with("tensorflow.")) continue;
    INFO(file.path << " (if its type is not found, configure again with WIRESPAN_CORPUS set)");
    const auto type = std::ranges::find(types, file.message, &CorpusType::name);
    REQUIRE(type != types.end());
    // The other schemas have no map, and only for maps does a DynamicMessage differ.
    const Oracle oracle =
        file.message.starts_with("tensorflow.")
            ? Oracle::generated(file.message)
            : Oracle::dynamic(file.message, support::read_corpus("schemas.binpb"));
    for (const std::string& bytes : file.messages) {
      const Oracle expected = oracle.fresh();
      REQUIRE(expected.merge(bytes));
      CHECK_NOTHROW(type->read(bytes, expected));
      ++count;
    }
  }
  CHECK(count >= 17 + 40);
}

}  // namespace
}  // namespace differential
