#include "frames.hpp"

#include <wirespan/envelopes.hpp>
#include <wirespan/records.hpp>

#include "failure.hpp"
#include "packing.hpp"

namespace wirespan::cli {
namespace {

template <class Envelope>
Result<FrameView> payload_of(const Result<Envelope>& envelope, std::uint64_t offset) {
  if (!envelope) return envelope.error().shifted(offset);
  return FrameView{envelope->payload.payload, offset + envelope->payload.offset};
}

}

Result<void> for_each_frame(const std::function<std::string_view()>& next, Layout layout,
                            std::size_t max_size, const std::function<void(const FrameView&)>& use,
                            const std::function<void(const std::string&)>& refuse) {
  RecordFeeder feeder(framing_of(layout), max_size);
  feeder.accept_compressed();
  const auto take = [&](const Frame& frame) {
    if (!feeder.is_compressed()) return use(frame);
    std::string message;
    try {
      message = unpack_frame(frame.payload, max_size);
    } catch (const BadInput& fault) {
      refuse(fault.what());
    }
    use({message});
  };
  std::string_view chunk = next();
  while (!chunk.empty() && feeder.feed(chunk, take)) chunk = next();
  return feeder.finish();
}

Result<FrameView> without_prefix(const FrameView& frame, Prefix prefix) {
  if (prefix.kind == Prefix::kubernetes)
    return payload_of(open_kubernetes_envelope(frame.payload), frame.offset);
  if (prefix.kind == Prefix::confluent)
    return payload_of(open_confluent_envelope(frame.payload), frame.offset);
  const std::string_view bytes = frame.payload;
  if (bytes.size() < prefix.bytes)
    return Error(ErrorCode::truncated, {.offset = frame.offset, .subject = "prefix"});
  return FrameView{bytes.substr(prefix.bytes), frame.offset + prefix.bytes};
}

}
