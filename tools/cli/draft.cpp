#include "draft.hpp"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <random>

#include "failure.hpp"
#include "files.hpp"

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

namespace wirespan::cli {
namespace {

std::atomic<const char*> draft_to_remove = nullptr;

void remove_draft_and_end(int signal) {
  if (const char* const path = draft_to_remove) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

#ifdef __linux__
constexpr const char* access_list = "system.posix_acl_access";

bool has_access_list(const std::string& path) {
  return getxattr(path.c_str(), access_list, nullptr, 0) > 0;
}

/// Gives `file` the access lists, the label and the user's attributes of `from`, in the place of
/// the list that it has inherited from its folder. False if it could not get an access list.
bool copy_attributes(const std::string& from, int file) {
  std::string names(XATTR_LIST_MAX, '\0');
  const ssize_t length = listxattr(from.c_str(), names.data(), names.size());
  if (length < 0) return errno == ENOTSUP;
  names.resize(static_cast<std::size_t>(length));
  fremovexattr(file, access_list);

  std::string value(XATTR_SIZE_MAX, '\0');
  for (const std::string& name : std::vector<std::string>(absl::StrSplit(names, '\0'))) {
    const bool gives_access = name.starts_with("system.");
    if (!gives_access && !name.starts_with("user.") && name != "security.selinux") continue;
    const ssize_t size = getxattr(from.c_str(), name.c_str(), value.data(), value.size());
    const bool copied = size >= 0 && fsetxattr(file, name.c_str(), value.data(),
                                               static_cast<std::size_t>(size), 0) == 0;
    if (!copied && gives_access) return false;
  }
  return true;
}
#else
bool has_access_list(const std::string&) { return false; }
bool copy_attributes(const std::string&, int) { return true; }
#endif

/// Gives `file` the owner, the group and the rights of the `old` file at `path`. Not every user can
/// give a file away, which matters only where the owner or the group decides who may read it.
bool keep_readers(const std::string& path, const struct stat& old, int file) {
  const bool same_group = fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0;
  mode_t mode = old.st_mode & ACCESSPERMS;
  const bool others_read = (mode & S_IROTH) != 0;
  if (!same_group) {
    if (((mode & S_IRGRP) != 0) != others_read || has_access_list(path)) return false;
    mode = (mode & ~mode_t{S_IRWXG}) | (mode & S_IRWXO) << 3;  // The new group gains nothing.
  }
  if (!copy_attributes(path, file)) return false;
  fchmod(file, mode);  // A file system without modes refuses, and treats all its files alike.
  return fchown(file, old.st_uid, static_cast<gid_t>(-1)) == 0 || others_read;
}

}

// It delegates so that the destructor runs if it throws.
Draft::Draft(const std::string& path, OpenFile& file) : Draft(behind_links(path).string()) {
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && access(target_.c_str(), W_OK) != 0) fail_with_errno("write", path);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU}) {
    if (std::signal(signal, remove_draft_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }

  // Unlike mkstemp, this leaves the rights of a new file to the umask or the folder's access list.
  for (std::random_device random;;) {
    path_ =
        std::filesystem::path(target_).parent_path() / (".wirespan-" + std::to_string(random()));
    if (file.adopt(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL, exists ? 0600 : 0666))) break;
    if (errno != EEXIST) fail_with_errno("write", path);
  }
  draft_to_remove = path_.c_str();
  if (exists && !keep_readers(target_, old, file.number())) {
    throw Failure("cannot replace " + path + " and keep who may read it: write to another file");
  }
}

Draft::~Draft() {
  if (draft_to_remove.exchange(nullptr) != nullptr) unlink(path_.c_str());
}

bool Draft::replace_target() {
  if (std::rename(path_.c_str(), target_.c_str()) != 0) return false;
  draft_to_remove = nullptr;
  return true;
}

}
