// The targets for the binary format. libprotobuf is the judge wherever it can be.
#include <sstream>
#include <wirespan/iostream.hpp>
#include <wirespan/records.hpp>
#include <wirespan/zlib.hpp>
#include <wirespan/zstd.hpp>

#include "differential/agreement.hpp"
#include "differential/tangle.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using namespace differential;
using wirespan::Framing;

/// Knot, Plain and Need. libprotobuf's versions disagree about damaged items of a MessageSet.
constexpr std::size_t subject_count = 3;
/// The first bytes of an input that direct what is done with the rest.
constexpr std::size_t script_size = 24;

Subject take_subject(std::string_view& input) {
  return tangle_subjects()[take_choice(input, subject_count)];
}

Dice take_script(std::string_view& input) {
  const std::string_view script = input.substr(0, script_size);
  input.remove_prefix(script.size());
  return Dice(script.empty() ? 0 : static_cast<unsigned char>(script.back()), script);
}

std::string seed_script(Dice& dice) {
  std::string script(script_size, 0);
  for (char& byte : script) byte = static_cast<char>(dice.bits());
  return script;
}

std::string seed_message(Dice& dice) {
  const std::size_t choice = dice.below(subject_count);
  return static_cast<char>(choice) +
         random_wire(Oracle::generated(tangle_subjects()[choice].name), dice, 16);
}

std::string seed_scripted_message(Dice& dice) {
  const std::string script = seed_script(dice);
  return script + seed_message(dice);
}

std::string seed_scripted_knot(Dice& dice) {
  const std::string script = seed_script(dice);
  return script + random_wire(oracle_for<Knot>(), dice, 16);
}

bool run_decode(std::string_view input) {
  const Subject subject = take_subject(input);
  return subject.read(input) <= Verdict::incomplete;
}

bool run_read(std::string_view input) {
  Dice dice = take_script(input);
  const Subject subject = take_subject(input);
  return subject.rebuild(input, dice);
}

bool run_peek(std::string_view input) {
  Dice dice = take_script(input);
  const Subject subject = take_subject(input);
  return subject.peek(input, dice);
}

/// Edits add levels, which must stay within the limits.
bool is_shallow_knot(std::string_view input) {
  return wirespan::validate<Knot>(input,
                                  {.partial = true, .max_depth = 10, .extensions = known_to<Knot>})
      .has_value();
}

/// Inputs are short, so the script may add a payload near a size threshold.
std::string with_payload(std::string_view knot, Dice& dice) {
  std::string bytes(knot);
  if (dice.one_in(2)) bytes += sized_wire(oracle_for<Knot>(), dice, size_near_a_threshold(dice));
  return bytes;
}

bool run_edit(std::string_view input) {
  Dice dice = take_script(input);
  if (!is_shallow_knot(input)) return false;
  tangle_subjects()[0].edit(input, dice, 1 + dice.below(6));
  return true;
}

bool run_mutable(std::string_view input) {
  Dice dice = take_script(input);
  const Subject knot = tangle_subjects()[0];
  if (!knot.read_owned(input, dice)) return false;
  if (is_shallow_knot(input)) knot.edit_owned(input, dice, 1 + dice.below(6));
  return true;
}

bool run_reflect(std::string_view input) {
  Dice dice = take_script(input);
  if (!is_shallow_knot(input)) return false;
  const std::string bytes = with_payload(input, dice);
  tangle_subjects()[0].reflect(bytes, dice, 1 + dice.below(6));
  return true;
}

bool run_writer(std::string_view input) {
  Dice dice = take_script(input);
  if (!is_shallow_knot(input)) return false;
  tangle_subjects()[0].write(settled(oracle_for<Knot>(), with_payload(input, dice)), dice);
  return true;
}

bool run_pieces(std::string_view input) {
  Dice dice = take_script(input);
  return tangle_subjects()[0].pieces(with_payload(input, dice), dice);
}

bool run_changed(std::string_view input) {
  Dice dice = take_script(input);
  if (!wirespan::validate<Knot>(input, {.partial = true, .extensions = known_to<Knot>}))
    return false;
  std::vector<char> bytes(input.begin(), input.end());
  expect_knot_survives({bytes.data(), bytes.size()}, [&] {
    for (std::size_t n = bytes.empty() ? 0 : 1 + dice.below(4); n != 0; --n) {
      char& byte = bytes[dice.below(bytes.size())];
      byte = static_cast<char>(dice.below(256));
    }
  });
  return true;
}

/// All that a reader of records tells.
class Transcript {
 public:
  void add(const wirespan::Frame& frame) {
    const wirespan::Error alone = wirespan::decode<Plain>(frame.payload).error();
    const wirespan::Error framed = frame.decode<Plain>().error();
    expect(framed.code() == alone.code(), "a record has the verdict of decode");
    expect(framed.path() == alone.path(), "a record has the path of decode's error");
    expect(
        alone.code() == wirespan::ErrorCode::ok || framed.offset() == frame.offset + alone.offset(),
        "a record's error lies in the stream");
    out.number(frame.offset);
    out.bytes(frame.payload);
    payloads.emplace_back(frame.payload);
  }

  void end(const wirespan::Error& error, std::uint64_t offset) {
    out.field(error.message());
    out.number(offset);
    good = error.code() == wirespan::ErrorCode::ok;
  }

  template <class Reader>
  void read_all(Reader reader) {
    while (!reader.done()) {
      const auto frame = reader.next();
      if (!frame) return end(frame.error(), reader.offset());
      add(*frame);
    }
    end({}, reader.offset());
  }

  Listing out;
  std::vector<std::string> payloads;
  bool good = false;
};

std::string deflated(std::string_view bytes, wirespan::Compression compression, int level) {
  std::ostringstream out;
  wirespan::detail::CompressingStream<wirespan::detail::Deflater> deflating(out, compression,
                                                                            level);
  expect(wirespan::detail::write_all(deflating, bytes) && deflating.finish(), "deflating");
  return out.str();
}

std::string in_zstd(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
  return frame;
}

Transcript read_in_every_way(std::string_view stream, Framing framing, Dice& dice) {
  const std::size_t max_size = dice.one_in(8) ? dice.below(200) : wirespan::max_message_size;
  const std::vector<char> exact(stream.begin(), stream.end());
  Transcript in_memory;
  in_memory.read_all(wirespan::RecordReader(exact, framing, max_size));

  Transcript streamed;
  std::istringstream in{std::string(stream)};
  streamed.read_all(wirespan::StreamRecordReader(in, framing, max_size));
  expect_same(streamed.out.text, in_memory.out.text, "the records of an istream");

  Transcript inflated;
  std::istringstream gzip(deflated(stream, wirespan::Compression::gzip, 1));
  inflated.read_all(wirespan::CompressedRecordReader(gzip, framing, max_size));
  expect_same(inflated.out.text, in_memory.out.text, "the records of a gzip stream");

  Transcript fed;
  wirespan::RecordFeeder feeder(framing, max_size);
  for (bool good = true; good && !stream.empty();) {
    const std::string_view part = stream.substr(0, dice.below(40));
    stream.remove_prefix(part.size());
    const std::vector<char> chunk(part.begin(), part.end());
    good = feeder.feed(chunk, [&](const wirespan::Frame& frame) { fed.add(frame); }).has_value();
  }
  fed.end(feeder.finish().error(), feeder.offset());
  expect_same(fed.out.text, in_memory.out.text, "the records of chunks");
  return in_memory;
}

std::string framed(const std::vector<std::string>& payloads, Framing framing) {
  std::string stream;
  for (const std::string& payload : payloads) {
    std::vector<char> buffer(payload.size() + 16);
    stream +=
        wirespan::Bytes(must(wirespan::encode_record(payload, framing, buffer), "encode_record"));
  }
  return stream;
}

/// A fuzzer cannot guess checksums, so the input's delimited records are framed again for TFRecord.
bool run_streams(std::string_view input) {
  Dice dice = take_script(input);
  read_in_every_way(input, Framing::tfrecord, dice);
  constexpr Framing of_fixed_width[] = {Framing::grpc, Framing::be16, Framing::be32, Framing::le16,
                                        Framing::le32};
  const Framing fixed = of_fixed_width[dice.below(std::size(of_fixed_width))];
  const std::string written = framed(read_in_every_way(input, fixed, dice).payloads, fixed);
  expect(input.starts_with(written), "records of fixed width are written as they were read");
  const Transcript delimited = read_in_every_way(input, Framing::delimited, dice);
  const std::string reframed = framed(delimited.payloads, fixed);
  Transcript by_width;
  by_width.read_all(wirespan::RecordReader(reframed, fixed));
  expect(by_width.payloads == delimited.payloads, "records of fixed width read back");
  const std::string file = framed(delimited.payloads, Framing::tfrecord);
  Transcript again;
  again.read_all(wirespan::RecordReader(file, Framing::tfrecord));
  expect(again.good, "written records are good");
  expect(again.payloads == delimited.payloads, "records read back");
  const Transcript hurt = read_in_every_way(damaged(file, dice), Framing::tfrecord, dice);
  expect(hurt.payloads.size() <= again.payloads.size(), "damage adds no record");
  for (const std::string& payload : hurt.payloads) {
    expect(std::ranges::count(again.payloads, payload) != 0, "damage changes no record");
  }
  return delimited.good;
}

std::vector<std::string> random_payloads(Dice& dice) {
  std::vector<std::string> payloads(dice.below(5));
  for (std::string& payload : payloads) payload = random_wire(oracle_for<Plain>(), dice, 6);
  return payloads;
}

std::string seed_streams(Dice& dice) {
  const std::string script = seed_script(dice);
  return script + framed(random_payloads(dice), Framing::delimited);
}

/// What zlib alone makes of members that follow one another, and whether that was all.
std::pair<std::string, bool> inflated_by_zlib(std::string_view file) {
  std::string plain;
  while (!file.empty()) {
    z_stream zlib{};
    inflateInit2(&zlib, MAX_WBITS + 32);
    zlib.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(file.data()));
    zlib.avail_in = static_cast<uInt>(file.size());
    int code = Z_OK;
    for (char part[4096]; code == Z_OK; plain.append(part, sizeof part - zlib.avail_out)) {
      zlib.next_out = reinterpret_cast<Bytef*>(part);
      zlib.avail_out = sizeof part;
      code = inflate(&zlib, Z_NO_FLUSH);
    }
    inflateEnd(&zlib);
    if (code != Z_STREAM_END) return {plain, false};
    file.remove_prefix(std::min(file.find_first_not_of('\0', zlib.total_in), file.size()));
  }
  return {plain, true};
}

/// Any bytes as a compressed file give the records that lie in what zlib can inflate.
bool run_compressed(std::string_view input) {
  const Framing framing = take_choice(input, 2) == 0 ? Framing::delimited : Framing::tfrecord;
  const auto [plain, whole] = inflated_by_zlib(input);
  // A run of zeros is a million empty records.
  if (plain.size() > 4096) return false;
  Transcript expected;
  expected.read_all(wirespan::RecordReader(plain, framing));
  Transcript found;
  std::istringstream file{std::string(input)};
  found.read_all(wirespan::CompressedRecordReader(file, framing));
  expect(found.payloads == expected.payloads, "the records before a fault are given");
  expect(found.good == (whole && expected.good), "only a whole file ends well");
  return found.good;
}

std::string seed_compressed(Dice& dice) {
  const std::size_t choice = dice.below(2);
  const std::string stream =
      framed(random_payloads(dice), choice == 0 ? Framing::delimited : Framing::tfrecord);
  const std::size_t split = dice.below(stream.size() + 1);
  std::string file(1, static_cast<char>(choice));
  for (const std::string& part : {stream.substr(0, split), stream.substr(split)}) {
    file +=
        deflated(part, dice.one_in(2) ? wirespan::Compression::gzip : wirespan::Compression::zlib,
                 static_cast<int>(dice.below(3)));
    file.append(dice.below(3), '\0');
  }
  return file;
}

/// A zstd file that ends well has the records of what zstd's own call for a whole file gives.
bool run_zstd(std::string_view input) {
  std::string plain(4096, '\0');
  const std::size_t size = ZSTD_decompress(plain.data(), plain.size(), input.data(), input.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return false;
  const bool whole = ZSTD_isError(size) == 0;
  plain.resize(whole ? size : 0);
  std::istringstream file{std::string(input)};
  wirespan::ZstdRecordReader reader(file, Framing::delimited);
  std::vector<std::string> payloads;
  // zstd's two calls differ on what they find wrong first, and on limits.
  while (!reader.done() && payloads.size() <= 4096) {
    const auto frame = reader.next();
    if (!frame) return false;
    payloads.emplace_back(frame->payload);
  }
  if (!whole) return false;
  Transcript expected;
  expected.read_all(wirespan::RecordReader(plain, Framing::delimited));
  expect(expected.good && payloads == expected.payloads, "the records of a zstd file");
  return true;
}

std::string seed_zstd(Dice& dice) {
  const std::string stream = framed(random_payloads(dice), Framing::delimited);
  const std::size_t split = dice.below(stream.size() + 1);
  return in_zstd(stream.substr(0, split)) + in_zstd(stream.substr(split));
}

}  // namespace

std::vector<Target> binary_targets() {
  return {{"decode", run_decode, seed_message},
          {"read", run_read, seed_scripted_message},
          {"peek", run_peek, seed_scripted_message},
          {"edit", run_edit, seed_scripted_knot},
          {"reflect", run_reflect, seed_scripted_knot},
          {"writer", run_writer, seed_scripted_knot},
          {"pieces", run_pieces, seed_scripted_knot},
          {"changed", run_changed, seed_scripted_knot},
          {"streams", run_streams, seed_streams},
          {"mutable", run_mutable, seed_scripted_knot},
          {"compressed", run_compressed, seed_compressed},
          {"zstd", run_zstd, seed_zstd}};
}

}  // namespace fuzz
