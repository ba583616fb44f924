// Long arrays of numbers, and text that is not ASCII.
#include <protozero/pbf_writer.hpp>

#include "harness/random.hpp"
#include "packed/sides.hpp"

namespace bench::packed {
namespace {

// Enough different values that no branch predictor learns their lengths.
constexpr int message_count = 32;
constexpr int value_count = 8192;

void add_input(Suite& suite, std::string name, std::string type,
               const std::function<void(Random&, protozero::pbf_writer&)>& write) {
  Random random(6);
  std::vector<std::string> messages(message_count);
  for (std::string& message : messages) {
    protozero::pbf_writer writer(message);
    write(random, writer);
  }
  const Input& input = suite.add_input(std::move(name), std::move(type), messages);
  add_protobuf(suite, input);
#ifdef BENCH_UPB
  add_upb(suite, input);
#endif
  add_wirespan(suite, input);
}

/// Values whose width in bits is uniform from 1 to `widest`, times `sign`.
auto varints(int widest, int sign) {
  return [=](Random& random, protozero::pbf_writer& writer) {
    protozero::packed_field_int64 values(writer, 1);
    for (int i = 0; i < value_count; ++i) values.add_element(sign * random.of_width(1, widest));
  };
}

void floats(Random& random, protozero::pbf_writer& writer) {
  protozero::packed_field_float values(writer, 1);
  for (int i = 0; i < value_count; ++i) {
    values.add_element(static_cast<float>(random.between(-1'000'000, 1'000'000)) / 1024);
  }
}

/// `count` sentences of `fewest` to `most` of these words.
auto sentences(std::vector<std::string_view> words, int count, int fewest, int most) {
  return [words = std::move(words), count, fewest, most](Random& random,
                                                         protozero::pbf_writer& writer) {
    for (int i = 0; i < count; ++i) {
      std::string sentence;
      for (int left = random.between(fewest, most); left > 0; --left) {
        sentence.append(words[random.bits() % words.size()]).push_back(' ');
      }
      writer.add_string(1, sentence);
    }
  };
}

}
}

void bench::add_cases(Suite& suite) {
  using packed::add_input;
  using packed::sentences;
  using packed::varints;
  add_input(suite, "int32 of 1 byte", "packed.Int32s", varints(7, 1));
  add_input(suite, "int32 of 1-3 bytes", "packed.Int32s", varints(21, 1));
  add_input(suite, "int64 of 1 byte", "packed.Int64s", varints(7, 1));
  add_input(suite, "int64 of 1-9 bytes", "packed.Int64s", varints(63, 1));
  add_input(suite, "int64 of 10 bytes", "packed.Int64s", varints(63, -1));
  add_input(suite, "floats", "packed.Floats", packed::floats);

  const std::vector<std::string_view> european = {"größer", "déjà",   "und",    "señal", "the",
                                                  "łódź",   "modèle", "данные", "δίκτυο"};
  const std::vector<std::string_view> asian = {"模型", "データ", "학습", "नमस्ते",
                                               "網路", "🙂",     "GPU"};
  add_input(suite, "European labels", "packed.Texts", sentences(european, 1024, 1, 4));
  add_input(suite, "European paragraphs", "packed.Texts", sentences(european, 128, 20, 100));
  add_input(suite, "Asian paragraphs", "packed.Texts", sentences(asian, 128, 20, 100));
}
