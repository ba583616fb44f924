// What compiled.hpp leaves out. No other header needs this file.
#include "compiled.hpp"

#include "mutable.hpp"
#include "text.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

template const Byte* scan_by_table(const MessageDescriptor&, Range, Validation&, int);
template const Byte* validate_others(const Byte*, const Byte*, Validation&, int,
                                     const MessageDescriptor&);
template const Byte* fill_others(const MessageDescriptor&, void*, Range, const Byte*, const Byte*,
                                 Validation*, int);
template std::uint64_t fill(MutableInstance, View);
template Error verdict_on(const MessageDescriptor&, Range, Validation&, const DecodeOptions&,
                          Walk::ForExtensions);
template bool walk_extensions(Walk&, const MessageDescriptor&, View, int);
template Result<void> validate_as(const MessageDescriptor&, Bytes, const DecodeOptions&);
template void abort_with(const Error&);
template Byte* put_by_table<BackwardWriter>(const MessageDescriptor&, const void*, Byte*,
                                            EncodeState&, int);
template std::uint64_t put_by_table<SizeCounter>(const MessageDescriptor&, const void*,
                                                 std::uint64_t, EncodeState&, int);
template void WirePart::write(Output&, View) const;
template Result<void> validate_required(Instance, std::uint64_t, const EncodeOptions&,
                                        Walk::ForExtensions);
template Error explain_failure(Instance, std::span<const Byte>, const EncodeOptions&, const char*);
template Result<std::size_t> canonical_size(Instance, const EncodeOptions&);
template Result<std::size_t> encode_canonically(Instance, const EncodeOptions&, const Destination&);
template bool are_equal(Instance, Instance, Extensions);
template std::string print_text(Instance, const TextOptions&);
template Result<void> outcome_of(const MessageDescriptor&, Range, ReadState&, const DecodeOptions&,
                                 std::uint64_t);
template Other sort_other(const MessageDescriptor&, Extensions, Range, ReadState&, int);
template struct ByTable<CompiledOnce>;

}
