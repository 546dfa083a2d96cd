// The JSON name of every field and enumerator, written once for both reading and writing.
// These names are a released format: add to them, never rename.
#pragma once

#include <array>

#include "trace/protocol.h"
#include "trace/replay_schema.h"

namespace tutor::schema {

// Each list follows the order of its enum.
constexpr auto names(Severity) {
    return std::array{"error", "warning", "note"};
}
constexpr auto names(Runtime) {
    return std::array{"simulator", "gpu"};
}
constexpr auto names(ByteState) {
    return std::array{"unwritten", "known", "unreadable"};
}
constexpr auto names(TypeKind) {
    return std::array{"opaque",   "boolean", "character", "signed", "unsigned",
                      "floating", "pointer", "array",     "record"};
}
constexpr auto names(Space) {
    return std::array{"host_variable", "host_heap",     "stand_in",        "pinned",  "managed",
                      "allocation",    "device_symbol", "constant_symbol", "argument"};
}
constexpr auto names(KernelSpace) {
    return std::array{"global", "constant", "shared", "dynamic_shared", "local", "device_heap", "nowhere"};
}
constexpr auto names(PointerOrigin::Kind) {
    return std::array{"unknown", "argument", "memory", "variable", "device_malloc"};
}
constexpr auto names(KernelFact::Kind) {
    return std::array{"illegal_address",      "misaligned_address", "out_of_bounds", "use_after_free",
                      "bad_device_free",      "unwritten_read",     "race",          "divergent_barrier",
                      "device_malloc_failed", "assertion_failed",   "trap"};
}
constexpr auto names(WarpAccess::Kind) {
    return std::array{"load", "store", "atomic"};
}
constexpr auto names(Action) {
    return std::to_array({"unknown",       "other",       "allocate",       "free",
                          "copy",          "set",         "launch",         "host_function",
                          "wait",          "stream_wait", "record",         "query",
                          "elapsed_time",  "get_error",   "create_stream",  "destroy_stream",
                          "configure",     "reset",       "find_global",    "find_function",
                          "begin_capture", "end_capture", "start_profiler", "stop_profiler"});
}
constexpr auto names(StreamRef::Kind) {
    return std::array{"legacy_default", "per_thread", "blocking", "non_blocking"};
}
constexpr auto names(Direction) {
    return std::array{"host_to_host",     "host_to_device", "device_to_host",
                      "device_to_device", "inferred",       "invalid"};
}
constexpr auto names(Transfer::End) {
    return std::array{"neither", "from", "to"};
}
constexpr auto names(HostFact::Kind) {
    return std::array{"stand_in_access", "device_memory_access", "access_before_wait", "use_after_free",
                      "wrong_free"};
}
constexpr auto names(HeapFact::Kind) {
    return std::array{"overrun", "use_after_free", "double_free"};
}
constexpr auto names(OrderFact::Kind) {
    return std::array{"between_streams", "host_access", "lost_output", "timed_early"};
}
constexpr auto names(WarpFact::Kind) {
    return std::array{"lane_outside_mask", "lanes_never_arrive", "absent_value_used"};
}
constexpr auto names(Crash) {
    return std::array{"unknown",          "null_pointer", "bad_address", "stack_overflow",
                      "division_by_zero", "assertion",    "exception",   "buffer_overrun"};
}
constexpr auto names(Ending::Kind) {
    return std::array{"running",       "exited", "crashed",     "not_compiled",
                      "not_simulated", "limit",  "unavailable", "cancelled"};
}
constexpr auto names(Failure) {
    return std::array{"unspecified", "no_gpu",        "no_compiler",   "no_sandbox",
                      "runner_lost", "login_refused", "not_installed", "version_mismatch"};
}
constexpr auto names(PasteDamage) {
    return std::array{"none", "odd_space", "curly_quote", "long_dash", "notebook_command"};
}
constexpr auto names(Remark::Role) {
    return std::array{"cause", "fault", "report", "consequence"};
}

// `io(name, field)` reads or writes one field; `io.hex` does so for bytes that need not be text.

void describe(auto& io, Location& it) {
    io("file", it.file)("line", it.line);
}

void describe(auto& io, SourceFile& it) {
    io("name", it.name)("text", it.text)("debug_path", it.debug_path);
}

void describe(auto& io, CompilerMessage& it) {
    io("severity", it.severity);
    describe(io, it.where);
    io("code", it.code)("text", it.text)("damage", it.damage);
}

void describe(auto& io, Program& it) {
    io("library", it.library)("toolkit_version", it.toolkit_version)("gpu_libraries", it.gpu_libraries);
    io("optimized", it.optimized)("sources", it.sources)("messages", it.messages);
    io("architecture", it.architecture)("per_thread_streams", it.per_thread_streams);
}
void describe(auto& io, BuildOptions& it) {
    io("files", it.files)("include_folders", it.include_folders)("defines", it.defines);
    io("library_folders", it.library_folders)("libraries", it.libraries)("architecture", it.architecture);
    io("relocatable", it.relocatable)("openmp", it.openmp)("flags", it.flags);
}
void describe(auto& io, DeviceModel& it) {
    io("architecture", it.architecture)("count", it.count)("name", it.name)("attributes", it.attributes);
}
void describe(auto& io, LaunchProgress& it) {
    io("kernel", it.kernel)("blocks_done", it.blocks_done)("blocks", it.blocks)("seconds_left",
                                                                                it.seconds_left);
}

void describe(auto& io, Field& it) {
    io("name", it.name)("offset", it.offset)("type", it.type);
}

void describe(auto& io, Type& it) {
    io("name", it.name)("kind", it.kind)("size", it.size)("element", it.element);
    io("fields", it.fields)("has_virtual_functions", it.has_virtual_functions);
}

void describe(auto& io, Region& it) {
    io("name", it.name)("space", it.space)("address", it.address)("size", it.size);
    io("type", it.type)("origin", it.origin)("function", it.function);
    io("twin", it.twin)("pitch", it.pitch)("row_bytes", it.row_bytes);
}

void describe(auto& io, Change& it) {
    io("region", it.region)("offset", it.offset)("size", it.size)("state", it.state);
    io.hex("bytes", it.bytes);
}

void describe(auto& io, Delta& it) {
    io("ended", it.ended)("appeared", it.appeared)("changes", it.changes);
}

void describe(auto& io, Span& it) {
    io("region", it.region)("offset", it.offset)("size", it.size);
}

void describe(auto& io, Dim3& it) {
    io("x", it.x)("y", it.y)("z", it.z);
}

void describe(auto& io, ThreadId& it) {
    io("block", it.block)("thread", it.thread);
}

void describe(auto& io, Target& it) {
    io("space", it.space)("base", it.base)("size", it.size)("name", it.name);
    io("region", it.region);
}

void describe(auto& io, PointerOrigin& it) {
    io("kind", it.kind)("argument", it.argument)("at", it.at)("value", it.value);
    describe(io, it.where);
}

void describe(auto& io, KernelFact& it) {
    io("kind", it.kind)("fatal", it.fatal);
    describe(io, it.where);
    io("write", it.write)("address", it.address)("size", it.size)("lowest", it.lowest);
    io("highest", it.highest)("first", it.first)("threads", it.threads);
    io("target", it.target)("origin", it.origin)("other_where", it.other_where);
    io("other_thread", it.other_thread)("other_write", it.other_write);
    io("same_value", it.same_value)("text", it.text)("within_warp", it.within_warp);
    io("is_volatile", it.is_volatile)("unfenced", it.unfenced)("only_copied", it.only_copied);
    io("others_exited", it.others_exited);
    io("overflowed_stack", it.overflowed_stack)("called_no_function", it.called_no_function);
    io("writes_collide", it.writes_collide)("reads_collide", it.reads_collide);
    io("overwrites_warps_read", it.overwrites_warps_read);
}
void describe(auto& io, WarpFact& it) {
    io("kind", it.kind);
    describe(io, it.where);
    io("first", it.first)("mask", it.mask)("lanes", it.lanes)("stored_at", it.stored_at);
    io("only_added", it.only_added);
}
void describe(auto& io, ByteRuns& it) {
    io("begin", it.begin)("size", it.size)("count", it.count)("stride", it.stride);
}

void describe(auto& io, Indexing& it) {
    io("column_bytes", it.column_bytes)("row_bytes", it.row_bytes);
}

void describe(auto& io, StoredBytes& it) {
    io.hex("bytes", it.bytes);
    io.hex("unwritten", it.unwritten);
}

void describe(auto& io, SharedArray& it) {
    io("target", it.target)("type", it.type)("indexing", it.indexing)("contents", it.contents);
    io("unread_bytes", it.unread_bytes)("read_at", it.read_at);
}

void describe(auto& io, Footprint& it) {
    io("target", it.target)("write", it.write);
    describe(io, it.where);
    io("origin", it.origin)("begin", it.begin)("end", it.end)("bytes", it.bytes);
    io("warp_reads", it.warp_reads)("warp_addresses", it.warp_addresses)("indexing", it.indexing);
    io("runs", it.runs)("only_atomic", it.only_atomic);
}

void describe(auto& io, BlockRun& it) {
    io("blocks", it.blocks)("states", it.states)("summed", it.summed);
}

void describe(auto& io, ThreadLog& it) {
    io("targets", it.targets);
    io.hex("accesses", it.accesses);
    io("block_states", it.block_states)("whole_launch", it.whole_launch)("block_cut", it.block_cut);
    io("thread_cut", it.thread_cut)("cell_cut", it.cell_cut);
}

void describe(auto& io, WarpAccess& it) {
    io("kind", it.kind)("shared", it.shared)("size", it.size)("block", it.block)("warp", it.warp);
    io("lanes", it.lanes)("array", it.array)("argument", it.argument)("base", it.base)("offsets", it.offsets);
}

void describe(auto& io, AccessCost& it) {
    io("requests", it.requests)("transactions", it.transactions)("fewest", it.fewest);
    io("cache_lines", it.cache_lines)("lanes", it.lanes)("addresses", it.addresses);
    io("on_one_address", it.on_one_address)("worst", it.worst);
}

void describe(auto& io, LineCost& it) {
    describe(io, it.where);
    io("accesses", it.accesses)("warp_instructions", it.warp_instructions)("active_lanes", it.active_lanes);
    io("lost_lanes", it.lost_lanes)("divergent_branches", it.divergent_branches);
}

void describe(auto& io, LaunchCost& it) {
    io("lines", it.lines)("on_one_global_address", it.on_one_global_address);
    io("on_one_shared_address", it.on_one_shared_address)("barrier_waits", it.barrier_waits);
}

void describe(auto& io, KernelReport& it) {
    io("shared", it.shared)("shared_types", it.shared_types);
    io("facts", it.facts)("footprints", it.footprints)("threads", it.threads)("log", it.log);
    io("launch_number", it.launch_number)("notices", it.notices)("cost", it.cost);
    io("sampled_blocks", it.sampled_blocks)("warp_facts", it.warp_facts)("printed", it.printed);
}

void describe(auto& io, RanOn& it) {
    io("kind", it.kind)("name", it.name)("architecture", it.architecture);
    io("pageable_memory_access", it.pageable_memory_access)("host", it.host);
}

void describe(auto& io, Argument& it) {
    io("name", it.name)("text", it.text)("value", it.value)("points_to", it.points_to);
    io("address_of", it.address_of)("string", it.string);
}

void describe(auto& io, Launch& it) {
    io("kernel", it.kernel)("declared", it.declared)("grid", it.grid);
    io("block", it.block)("shared_bytes", it.shared_bytes)("arguments", it.arguments);
    io("report", it.report);
}

void describe(auto& io, StreamRef& it) {
    io("kind", it.kind)("handle", it.handle)("name", it.name);
}

void describe(auto& io, EventRef& it) {
    io("handle", it.handle)("name", it.name);
}

void describe(auto& io, Pitches& it) {
    io("row", it.row)("slice", it.slice);
}

void describe(auto& io, Transfer& it) {
    io("from", it.from)("to", it.to)("direction", it.direction)("symbol", it.symbol);
    io("element_bytes", it.element_bytes)("row_bytes", it.row_bytes)("rows", it.rows)("slices", it.slices);
    io("from_pitches", it.from_pitches)("to_pitches", it.to_pitches);
}

void describe(auto& io, Frame& it) {
    io("function", it.function);
    describe(io, it.where);
}

void describe(auto& io, Step& it) {
    describe(io, it.where);
    io("call", it.call)("result", it.result)("code", it.code)("meaning", it.meaning);
    io("arguments", it.arguments)("stack", it.stack)("result_unused", it.result_unused);
    io("action", it.action)("space", it.space)("stream", it.stream)("event", it.event);
    io("start_event", it.start_event);
    io("waited", it.waited)("transfer", it.transfer)("launch", it.launch);
    io("lead_up", it.lead_up)("effect", it.effect)("output_begin", it.output_begin)("output_end",
                                                                                    it.output_end);
    io("calls_skipped", it.calls_skipped)("library_call", it.library_call);
}

void describe(auto& io, HostFact& it) {
    io("kind", it.kind)("write", it.write)("stack", it.stack)("before_step", it.before_step);
    io("span", it.span)("library_call", it.library_call);
}
void describe(auto& io, HeapFact& it) {
    io("kind", it.kind)("write", it.write);
    describe(io, it.where);
    io("before_step", it.before_step)("allocated", it.allocated)("freed", it.freed)("region", it.region);
    io("buffer_bytes", it.buffer_bytes)("size", it.size)("reach", it.reach);
}
void describe(auto& io, OrderFact::Side& it) {
    describe(io, it.where);
    io("step", it.step)("name", it.name)("write", it.write);
}
void describe(auto& io, OrderFact& it) {
    io("kind", it.kind)("queued", it.queued)("later", it.later)("span", it.span);
}
void describe(auto& io, Unfreed& it) {
    describe(io, it.where);
    io("space", it.space)("count", it.count)("bytes", it.bytes);
}
void describe(auto& io, Edit& it) {
    describe(io, it.where);
    io("removed", it.removed)("text", it.text);
}

void describe(auto& io, Ending& it) {
    io("kind", it.kind)("exit_code", it.exit_code)("signal", it.signal);
    io("reason", it.reason)("failure", it.failure);
    describe(io, it.where);
    io("device_error", it.device_error)("lead_up", it.lead_up)("calls_skipped", it.calls_skipped);
    io("crash", it.crash)("unfreed", it.unfreed)("skipped_calls_repeat", it.skipped_calls_repeat);
}

void describe(auto& io, Remark& it) {
    io("role", it.role);
    describe(io, it.where);
    io("message", it.message)("step", it.step);
}

void describe(auto& io, Finding& it) {
    // By way of its name, so that a trace still opens when a later release has added a kind.
    std::string kind(name_of(it.kind));
    io("kind", kind)("severity", it.severity);
    if (kind != name_of(it.kind)) it.kind = finding_kind_named(kind);
    describe(io, it.where);
    io("message", it.message)("step", it.step)("consequences", it.consequences);
    io("fix", it.fix)("marks", it.marks)("edit", it.edit);
}

void describe(auto& io, RunInputs& it) {
    io("defines", it.defines)("start_time", it.start_time)("build", it.build)("device", it.device);
    io.hex("input", it.input);
}

void describe(auto& io, Trace& it) {
    io("ran_on", it.ran_on)("stdout", it.output)("stderr", it.error_output);
    io("ending", it.ending)("findings", it.findings)("notices", it.notices);
    io("steps", it.steps)("arguments", it.arguments)("program", it.program);
    io("types", it.types)("regions", it.regions)("host_facts", it.host_facts);
    io("inputs", it.inputs)("unchecked", it.unchecked);
    io("heap_facts", it.heap_facts)("order_facts", it.order_facts);
}

void describe(auto& io, Limits& it) {
    io("seconds", it.seconds)("output_bytes", it.output_bytes);
    io("memory_bytes", it.memory_bytes)("steps", it.steps)("extra_kernel_seconds", it.extra_kernel_seconds);
}

void describe(auto& io, RunRequest& it) {
    io("program", it.program)("arguments", it.arguments);
    io.hex("directory", it.directory);
    io.hex("input", it.input);
    io("limits", it.limits)("reusable", it.reusable)("check_kernels", it.check_kernels);
    io("discard_file_writes", it.discard_file_writes)("start_time", it.start_time);
    io("confined", it.confined);
    io("question", it.question);
    io("count_cost", it.count_cost)("checks_every_block", it.checks_every_block)("device", it.device);
    io.hex("library_image", it.library_image);
    io("same_program", it.same_program);
}

void describe(auto& io, Hello& it) {
    io("version", it.version)("ran_on", it.ran_on)("reason", it.reason);
    io("release", it.release)("host", it.host)("failure", it.failure);
    io("answers_questions", it.answers_questions)("device", it.device);
}

void describe(auto& io, RegionEntry& it) {
    io("id", it.id)("region", it.region);
}

void describe(auto& io, Amendment& it) {
    io("step", it.step)("lead_up", it.lead_up)("effect", it.effect)("report", it.report);
}

void describe(auto& io, Update& it) {
    io("types", it.types)("regions", it.regions)("steps", it.steps)("amendments", it.amendments);
    io("host_facts", it.host_facts)("notices", it.notices);
    io.hex("output", it.output);
    io.hex("error_output", it.error_output);
    io("ending", it.ending)("answer", it.answer)("unchecked", it.unchecked)("progress", it.progress);
    io("heap_facts", it.heap_facts)("order_facts", it.order_facts);
}

void describe(auto& /*io*/, Cancel& /*it*/) {}

}  // namespace tutor::schema
