// Leaves the code that serves all messages to compiled.cpp, which the program must compile once.
// The headers of the plugin's option `compiled` include it.
#pragma once

#include "internal/owning/tables/layout.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

extern template const Byte* scan_by_table(const MessageDescriptor&, Range, Validation&, int);
extern template const Byte* validate_others(const Byte*, const Byte*, Validation&, int,
                                            const MessageDescriptor&);
extern template const Byte* fill_others(const MessageDescriptor&, void*, Range, const Byte*,
                                        const Byte*, Validation*, int);
extern template std::uint64_t fill(MutableInstance, View);
extern template Error verdict_on(const MessageDescriptor&, Range, Validation&, const DecodeOptions&,
                                 Walk::ForExtensions);
extern template bool walk_extensions(Walk&, const MessageDescriptor&, View, int);
extern template Result<void> validate_as(const MessageDescriptor&, Bytes, const DecodeOptions&);
extern template void abort_with(const Error&);
extern template Byte* put_by_table<BackwardWriter>(const MessageDescriptor&, const void*, Byte*,
                                                   EncodeState&, int);
extern template std::uint64_t put_by_table<SizeCounter>(const MessageDescriptor&, const void*,
                                                        std::uint64_t, EncodeState&, int);
extern template void WirePart::write(Output&, View) const;
extern template Result<void> validate_required(Instance, std::uint64_t, const EncodeOptions&,
                                               Walk::ForExtensions);
extern template Error explain_failure(Instance, std::span<const Byte>, const EncodeOptions&,
                                      const char*);
extern template Result<std::size_t> canonical_size(Instance, const EncodeOptions&);
extern template Result<std::size_t> encode_canonically(Instance, const EncodeOptions&,
                                                       const Destination&);
extern template bool are_equal(Instance, Instance, Extensions);
extern template std::string print_text(Instance, const TextOptions&);
extern template Result<void> outcome_of(const MessageDescriptor&, Range, ReadState&,
                                        const DecodeOptions&, std::uint64_t);
extern template Other sort_other(const MessageDescriptor&, Extensions, Range, ReadState&, int);
extern template struct ByTable<CompiledOnce>;

}
