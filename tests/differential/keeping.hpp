// Frames of a stream, and their messages, which are compared once their reader and file are gone.
#pragma once

#include <sstream>
#include <wirespan/iostream.hpp>

#include "agreement.hpp"

namespace differential {

/// Hands over each frame of the file, from a stream or from chunks that are then overwritten.
inline void for_each_frame(std::istream& file, wirespan::Framing framing, Dice& dice,
                           const std::function<void(const wirespan::Frame&)>& use) {
  if (dice.one_in(2)) {
    wirespan::StreamRecordReader reader(file, framing);
    for (auto frame = reader.next(); frame; frame = reader.next()) use(*frame);
    return;
  }
  wirespan::RecordFeeder feeder(framing);
  std::string chunk(1 + dice.below(2000), '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() != 0) {
    must(feeder.feed(wirespan::Bytes(chunk.data(), static_cast<std::size_t>(file.gcount())), use),
         "feed");
    std::ranges::fill(chunk, '?');
  }
  must(feeder.finish(), "finish");
}

template <wirespan::Message M>
void expect_kept_frames_agree(const std::vector<std::string>& records, Dice& dice) {
  const wirespan::DecodeOptions options{.partial = true, .extensions = known_to<M>};
  std::vector<std::pair<std::size_t, wirespan::Frame>> frames;
  std::vector<std::pair<std::size_t, wirespan::Owned<M>>> messages;
  {
    const auto framing =
        dice.one_in(2) ? wirespan::Framing::delimited : wirespan::Framing::tfrecord;
    std::stringstream file;
    wirespan::StreamRecordWriter writer(file, framing);
    for (const std::string& record : records) must(writer.write(record), "write");
    std::size_t index = 0;
    for_each_frame(file, framing, dice, [&](const wirespan::Frame& frame) {
      if (dice.one_in(3)) frames.emplace_back(index, frame);
      if (index == 0 || dice.one_in(3))
        messages.emplace_back(index, must(frame.decode<M>(options), "a frame's decode"));
      ++index;
    });
    expect(index == records.size(), "each record is a frame");
  }
  for (const auto& [index, frame] : frames)
    messages.emplace_back(index, must(frame.template decode<M>(options), "a kept frame's decode"));
  frames.clear();
  for (const auto& [index, message] : messages) {
    const Oracle oracle = oracle_for<M>();
    expect(oracle.merge(records[index]), "libprotobuf reads the record");
    expect_same_message(*message, oracle);
  }
}

}  // namespace differential
