// Every kind of finding. docs/findings.md gives an example of each.
#pragma once

#include <string_view>

#include "trace/program.h"

namespace tutor {

/// How a kind relates to other findings, so that one mistake gives one finding.
enum FindingTrait : unsigned {
    /// Often the result of an earlier mistake. It is listed under a finding that corrupted the same memory.
    is_often_a_result = 1U << 0,
    /// The kernel's own code is wrong, so only a kind that `explains_kernel_code` can explain it away.
    is_in_kernel_code = 1U << 1,
    explains_kernel_code = 1U << 2,
    /// It can overwrite host memory, and so explains a later crash.
    explains_host_crash = 1U << 3,
    /// It does no harm on a GPU that can read ordinary host memory.
    works_with_pageable_access = 1U << 4,
};

// A row gives the enumerator, the released name (never change one), the family of checks in findings/ that
// finds it, the usual severity and the traits.
// Where several kinds fit one symptom, the one that comes first here explains the others away.
// clang-format off
#define TUTOR_FINDING_KINDS(ROW) \
    ROW(stand_in_allocated,          "stand-in-allocated",          symbol,   error,   0) \
    ROW(stand_in_written,            "stand-in-written",            symbol,   error,   is_often_a_result) \
    ROW(stand_in_read,               "stand-in-read",               symbol,   error,   is_often_a_result) \
    ROW(symbol_named_by_string,      "symbol-named-by-string",      symbol,   error,   0) \
    ROW(symbol_named_by_address,     "symbol-named-by-address",     symbol,   error,   0) \
    ROW(symbol_hidden_by_local,      "symbol-hidden-by-local",      symbol,   error,   0) \
    ROW(not_a_symbol,                "not-a-symbol",                symbol,   error,   0) \
    ROW(symbol_used_as_pointer,      "symbol-used-as-pointer",      symbol,   error,   0) \
    ROW(symbol_freed,                "symbol-freed",                symbol,   error,   0) \
    ROW(symbol_passed_as_pointer,    "symbol-passed-as-pointer",    symbol,   error,   0) \
    ROW(symbol_lost_in_reset,        "symbol-lost-in-reset",        object,   warning, 0) \
    ROW(copy_between_types,          "copy-between-types",          unit,     error,   explains_kernel_code | explains_host_crash) \
    ROW(symbol_overrun,              "symbol-overrun",              symbol,   error,   0) \
    ROW(offset_not_in_bytes,         "offset-not-in-bytes",         symbol,   warning, explains_kernel_code) \
    ROW(data_copied_into_pointer,    "data-copied-into-pointer",    symbol,   error,   0) \
    ROW(pointer_symbol_never_set,    "pointer-symbol-never-set",    symbol,   error,   is_often_a_result) \
    ROW(impossible_launch,           "impossible-launch",           launch,   error,   0) \
    ROW(handle_ended,                "handle-ended",                object,   error,   0) \
    ROW(handle_not_created,          "handle-not-created",          object,   error,   0) \
    ROW(virtual_object_from_host,    "virtual-object-from-host",    object,   error,   0) \
    ROW(host_function_pointer,       "host-function-pointer",       object,   error,   0) \
    ROW(bytes_given_as_count,        "bytes-given-as-count",        unit,     error,   explains_kernel_code) \
    ROW(device_malloc_failed,        "device-malloc-failed",        lifetime, error,   0) \
    ROW(copied_owner_frees,          "copied-owner-frees",          lifetime, error,   0) \
    ROW(pointer_symbol_dangling,     "pointer-symbol-dangling",     lifetime, error,   0) \
    ROW(use_after_free,              "use-after-free",              lifetime, error,   is_often_a_result) \
    ROW(double_free,                 "double-free",                 lifetime, error,   0) \
    ROW(pointer_copied_as_data,      "pointer-copied-as-data",      copy,     error,   explains_host_crash) \
    ROW(pitch_ignored,               "pitch-ignored",               size,     error,   explains_kernel_code) \
    ROW(memset_not_a_byte,           "memset-not-a-byte",           size,     warning, 0) \
    ROW(count_given_as_bytes,        "count-given-as-bytes",        size,     error,   explains_kernel_code) \
    ROW(pointer_size_given_as_bytes, "pointer-size-given-as-bytes", size,     error,   explains_kernel_code) \
    ROW(allocation_too_small,        "allocation-too-small",        size,     error,   explains_kernel_code) \
    ROW(wrong_element_size,          "wrong-element-size",          size,     error,   0) \
    ROW(copy_overrun,                "copy-overrun",                size,     error,   is_often_a_result | explains_host_crash) \
    ROW(count_too_large,             "count-too-large",             size,     error,   0) \
    ROW(dynamic_shared_too_small,    "dynamic-shared-too-small",    size,     error,   0) \
    ROW(out_of_bounds,               "out-of-bounds",               size,     error,   is_often_a_result | is_in_kernel_code) \
    ROW(host_buffer_overrun,         "host-buffer-overrun",         general,  error,   is_often_a_result) \
    ROW(address_lost,                "address-lost",                side,     error,   0) \
    ROW(pointer_not_set,             "pointer-not-set",             side,     error,   is_often_a_result) \
    ROW(kernel_heap_pointer_on_host, "kernel-heap-pointer-on-host", side,     error,   0) \
    ROW(pointer_past_buffer,         "pointer-past-buffer",         unit,     error,   0) \
    ROW(host_pointer_argument,       "host-pointer-argument",       side,     error,   works_with_pageable_access) \
    ROW(host_pointer_by_reference,   "host-pointer-by-reference",   side,     error,   works_with_pageable_access) \
    ROW(host_pointer_in_struct,      "host-pointer-in-struct",      side,     error,   works_with_pageable_access) \
    ROW(host_pointer_in_table,       "host-pointer-in-table",       side,     error,   works_with_pageable_access) \
    ROW(host_pointer_as_device,      "host-pointer-as-device",      copy,     error,   works_with_pageable_access) \
    ROW(device_pointer_on_host,      "device-pointer-on-host",      side,     error,   0) \
    ROW(access_before_wait,          "access-before-wait",          side,     error,   0) \
    ROW(missing_stream_wait,         "missing-stream-wait",         order,    error,   0) \
    ROW(output_lost,                 "output-lost",                 order,    error,   0) \
    ROW(time_not_ready,              "time-not-ready",              order,    error,   0) \
    ROW(timed_without_wait,          "timed-without-wait",          order,    warning, 0) \
    ROW(misaligned_access,           "misaligned-access",           size,     error,   0) \
    ROW(bad_free,                    "bad-free",                    lifetime, error,   0) \
    ROW(arguments_swapped,           "arguments-swapped",           launch,   warning, explains_kernel_code) \
    ROW(elements_left_out,           "elements-left-out",           launch,   warning, is_often_a_result | explains_kernel_code) \
    ROW(never_written,               "never-written",               unwritten, error,   is_often_a_result) \
    ROW(loop_skips_element,          "loop-skips-element",          host_array, warning, 0) \
    ROW(copy_wrong_way,              "copy-wrong-way",              copy,     error,   0) \
    ROW(results_never_copied_back,   "results-never-copied-back",   copy,     warning, is_often_a_result) \
    ROW(race_in_shared_memory,       "race-in-shared-memory",       thread,   error,   is_in_kernel_code) \
    ROW(race_in_global_memory,       "race-in-global-memory",       thread,   error,   is_often_a_result | is_in_kernel_code) \
    ROW(device_variable_shared_by_threads, "device-variable-shared-by-threads", thread,   error, is_often_a_result | is_in_kernel_code) \
    ROW(divergent_barrier,           "divergent-barrier",           thread,   error,   0) \
    ROW(warp_mask_mismatch,          "warp-mask-mismatch",          thread,   error,   is_in_kernel_code) \
    ROW(absent_lane_value,           "absent-lane-value",           thread,   error,   is_in_kernel_code) \
    ROW(assertion_failed,            "assertion-failed",            thread,   error,   0) \
    ROW(leak,                        "leak",                        lifetime, note,    0) \
    ROW(unchecked_error,             "unchecked-error",             general,  note,    0) \
    ROW(call_failed,                 "call-failed",                 general,  error,   0) \
    ROW(kernel_fault,                "kernel-fault",                general,  error,   0) \
    ROW(host_crash,                  "host-crash",                  general,  error,   0) \
    ROW(unknown,                     "unknown",                     general,  error,   0)  /* From a later release's trace. */

#define TUTOR_ENUMERATOR(kind, ...) kind,
enum class FindingKind { TUTOR_FINDING_KINDS(TUTOR_ENUMERATOR) };
#undef TUTOR_ENUMERATOR
// clang-format on

struct FindingKindRow {
    std::string_view name;
    Severity severity;
    unsigned traits;
};

#define TUTOR_KIND_ROW(kind, name, family, severity, traits) {name, Severity::severity, traits},
inline constexpr FindingKindRow finding_kinds[] = {TUTOR_FINDING_KINDS(TUTOR_KIND_ROW)};

constexpr std::string_view name_of(FindingKind kind) {
    return finding_kinds[static_cast<int>(kind)].name;
}

/// `unknown` for a name that is not in the table.
constexpr FindingKind finding_kind_named(std::string_view name) {
    auto kind = FindingKind::unknown;
    for (const FindingKindRow& row : finding_kinds) {
        if (row.name == name) kind = static_cast<FindingKind>(&row - finding_kinds);
    }
    return kind;
}

constexpr bool has_trait(FindingKind kind, FindingTrait trait) {
    return (finding_kinds[static_cast<int>(kind)].traits & trait) != 0;
}

}  // namespace tutor
