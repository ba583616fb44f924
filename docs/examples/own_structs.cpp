// Structs with field tables by hand: docs/types.md, docs/mutable.md and docs/platforms.md.
#include <iostream>
#include <map>
#include <optional>
#include <wirespan/bounds.hpp>
#include <wirespan/mutable.hpp>

struct Reading {
  wirespan::String sensor{};
  std::int32_t offset{};
  wirespan::Optional<double> limit{};
  wirespan::Repeated<float> samples{};
  wirespan::Lazy<Reading> previous{};
  wirespan::UnknownFields<Reading> unknown_fields{};
};

template <>
struct wirespan::Schema<Reading> {
  static constexpr std::string_view name = "plant.Reading";
  using Fields = Table<Field<1, "sensor", &Reading::sensor>,                //
                       Field<2, "offset", &Reading::offset, Rule::zigzag>,  // sint32
                       Field<3, "limit", &Reading::limit>,                  //
                       Field<4, "samples", &Reading::samples>,              //
                       Field<5, "previous", &Reading::previous>>;
};

struct Part {
  std::string name;
  std::optional<double> weight;
  std::vector<Part> parts;
  std::map<std::string, std::int64_t> stock;
};

template <>
struct wirespan::Schema<Part> {
  static constexpr std::string_view name = "plant.Part";
  static constexpr bool discards_unknown_fields = true;
  using Fields = Table<Field<1, "name", &Part::name>,      //
                       Field<2, "weight", &Part::weight>,  //
                       Field<3, "parts", &Part::parts>,    //
                       Field<4, "stock", &Part::stock, Rule::zigzag>>;
};

int main() {
  using Bounds = wirespan::Bounds<wirespan::MaxLength<&Reading::sensor, 16>,
                                  wirespan::MaxCount<&Reading::samples, 8>,
                                  wirespan::MaxCount<&Reading::previous, 0>>;
  std::array<std::byte, wirespan::max_encoded_size<Reading, Bounds>> buffer;  // 67 bytes
  const float samples[] = {1};
  const Reading reading{.sensor = "t", .offset = -1, .samples = samples};
  for (const std::byte byte : wirespan::encode(reading, buffer).value()) {
    std::cout << std::to_integer<int>(byte) << ' ';
  }
  std::cout << "in a buffer of " << buffer.size() << '\n';

  Part pump;
  pump.parts.emplace_back().stock["Oslo"] = -3;
  const Part copy = wirespan::decode<Part>(wirespan::encode_to<std::string>(pump).value()).value();
  std::cout << copy.parts.at(0).stock.at("Oslo") << " in stock\n";
}

// Output:
// 10 1 116 16 1 34 4 0 0 128 63 in a buffer of 67
// -3 in stock
