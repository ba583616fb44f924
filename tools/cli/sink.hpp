// Messages that are already in the output's format, framed as it asks.
#pragma once

#include "failure.hpp"
#include "output.hpp"
#include "source.hpp"

namespace wirespan::cli {

class Sink {
 public:
  Sink(Output& output, const Options& options)
      : output_(&output),
        format_(options.to),
        layout_(options.to_layout.value_or(options.layout)),
        layout_given_(options.to_layout.has_value()),
        skipped_(options.skip),
        writes_records_(layout_ != Layout::single || format_ == Format::json_lines) {
    if (options.reads_records() || options.files.size() > 1) expect_many();
  }

  /// For an input that turns out to hold records. Call it before the first of them is written.
  void expect_many() {
    may_get_many_ = true;
    writes_records_ = writes_records_ || (format_ != Format::binary && !layout_given_);
  }

  [[nodiscard]] bool writes_records() const { return writes_records_; }

  void write(std::string_view message) {
    ++count_;
    if (writes_records_) return write_record(message);
    if (!may_get_many_) return output_->write(message);
    if (count_ > 1) {
      throw BadInput(
          "a second message, but the output takes one: give --to-framing delimited or tfrecord");
    }
    only_ = message;
  }

  /// Adds to the last message, which must be text.
  void append(std::string_view part) {
    if (writes_records_ || !may_get_many_) return output_->write(part);
    only_ += part;
  }

  void finish() {
    if (!writes_records_ && count_ == 0) throw BadInput("the input holds no message");
    output_->write(only_);
  }

 private:
  void write_record(std::string_view message) {
    if (format_ == Format::text) {
      output_->write(std::string(record_mark) + std::to_string(skipped_ + count_) + '\n');
    }
    if (format_ != Format::binary) return output_->write(message);
    if (const auto fits = detail::require_framable(framing_of(layout_), message.size()); !fits)
      throw BadInput(fits.error().message());
    frame_.resize(detail::framed_size(framing_of(layout_), message.size()));
    detail::write_frame(detail::writable(frame_).data(), framing_of(layout_), message);
    output_->write(frame_);
  }

  Output* output_;
  Format format_;
  Layout layout_;
  bool layout_given_;
  std::uint64_t skipped_;
  bool may_get_many_ = false;
  bool writes_records_;
  std::uint64_t count_ = 0;
  std::string only_;  ///< Held back until no other can follow.
  std::string frame_;
};

}
