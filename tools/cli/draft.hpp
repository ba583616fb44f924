// The file that takes the place of an output once all has been written.
#pragma once

#include <string>

#include "open_file.hpp"

namespace wirespan::cli {

/// A new file that is removed unless it is renamed, also if a signal ends the program. There may be
/// one at a time.
class Draft {
 public:
  /// Opens `file` beside what `path` names, for just those who may read that, or could read a new
  /// file there. Throws `Failure`, also if that cannot be done.
  Draft(const std::string& path, OpenFile& file);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// False, with `errno`, if it could not take the target's place.
  bool replace_target();

 private:
  explicit Draft(std::string target) : target_(std::move(target)) {}

  std::string target_;
  std::string path_;
};

}
