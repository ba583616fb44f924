// From the bytes of a binary input to its messages: out of their frames, and from behind a prefix.
#pragma once

#include <functional>

#include "options.hpp"

namespace wirespan::cli {

/// Calls `use` with the payload of each frame in the chunks that `next` gives, and decompresses
/// those of gRPC that need it. Such a one has the offset 0. Returns the fault that has ended the
/// stream. A frame that cannot be decompressed is given to `refuse`, which throws.
Result<void> for_each_frame(const std::function<std::string_view()>& next, Layout layout,
                            std::size_t max_size, const std::function<void(const FrameView&)>& use,
                            const std::function<void(const std::string&)>& refuse);

/// The message behind the prefix. It and any error have offsets as `frame` has.
Result<FrameView> without_prefix(const FrameView& frame, Prefix prefix);

}
