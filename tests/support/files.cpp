#include "files.hpp"

#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace support {
namespace {

// The rows after the heading.
std::vector<std::vector<std::string>> read_table(const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(read_file(path));
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line)) {
    auto& row = rows.emplace_back();
    std::istringstream cells(line + '\t');
    for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
  }
  return rows;
}

// Kept apart from wirespan's own reader, which is tested against it.
std::vector<std::string> split_records(const std::string& bytes, std::string_view framing) {
  if (framing == "none") return {bytes};
  const bool tfrecord = framing == "tfrecord";
  const std::size_t checksum_size = tfrecord ? 4 : 0;
  std::vector<std::string> records;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto next = [&] { return std::size_t{static_cast<unsigned char>(bytes.at(at++))}; };
    std::size_t size = 0;
    if (tfrecord) {
      for (int shift = 0; shift < 32; shift += 8) size |= next() << shift;
      at += 4 + checksum_size;
    } else {
      for (std::size_t shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = next();
        size |= (byte & 0x7F) << shift;
      }
    }
    records.push_back(bytes.substr(at, size));
    at += size + checksum_size;
  }
  return records;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string source_path(std::string_view relative) {
  return WIRESPAN_SOURCE_DIR "/" + std::string(relative);
}

std::string read_built(std::string_view relative) {
  return read_file(WIRESPAN_BUILD_DIR "/" + std::string(relative));
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(at, 2)), nullptr, 16));
  }
  return bytes;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const char byte : bytes) {
    hex += digits[static_cast<unsigned char>(byte) / 16];
    hex += digits[static_cast<unsigned char>(byte) % 16];
  }
  return hex;
}

std::vector<WireCase> wire_cases() {
  std::vector<WireCase> cases;
  for (const auto& row : read_table(source_path("tests/schemas/cases.tsv"))) {
    cases.push_back({row.at(0), row.at(1), from_hex(row.at(2)), row.at(3), {}, row.at(5)});
    if (row[4] != "*") cases.back().canonical = from_hex(row[4]);
  }
  // A loop over too few would pass unnoticed.
  if (cases.size() <= 130) throw std::runtime_error("cases.tsv has lost rows");
  return cases;
}

std::optional<std::string> corpus_path(std::string_view relative) {
  const char* root = std::getenv("WIRESPAN_CORPUS");
  if (root == nullptr || *root == '\0') return std::nullopt;
  return std::string(root) + '/' + std::string(relative);
}

std::vector<CorpusFile> corpus_files() {
  std::vector<CorpusFile> files;
  if (const auto root = corpus_path("")) {
    for (const auto& row : read_table(*root + "MANIFEST.tsv")) {
      files.push_back({row.at(0), row.at(1), row.at(2),
                       split_records(read_file(*root + row.at(0)), row.at(2))});
    }
  }
  return files;
}

}  // namespace support
