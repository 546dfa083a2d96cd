// What the simulator saw the threads of one launch do. A GPU cannot tell any of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/launch_cost.h"
#include "trace/memory.h"

namespace tutor {

struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    std::uint64_t count() const { return std::uint64_t{x} * y * z; }
    bool operator==(const Dim3&) const = default;
};

/// Linear indices: x runs fastest.
struct ThreadId {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;

    auto operator<=>(const ThreadId&) const = default;
};

enum class KernelSpace { global, constant, shared, dynamic_shared, local, device_heap, nowhere };

/// The block of memory or the variable that an access was meant for.
struct Target {
    KernelSpace space = KernelSpace::nowhere;
    Address base = 0;
    std::uint64_t size = 0;
    std::string name;                ///< Of a shared or local variable or a symbol, where the PTX has it.
    std::optional<RegionId> region;  ///< The runner fills this in from `base`.

    bool operator==(const Target&) const = default;
};

/// Where the kernel got the pointer that it followed.
struct PointerOrigin {
    enum class Kind {
        unknown,
        argument,       ///< Argument number `argument`, at byte `at` of it.
        memory,         ///< Loaded from global or constant address `at`.
        variable,       ///< The address of a symbol, or of a shared or local variable.
        device_malloc,  ///< Returned by malloc or new at `where`.
    };
    Kind kind = Kind::unknown;
    int argument = 0;
    Address at = 0;
    Address value = 0;  ///< The pointer as it arrived, before any index was added.
    Location where;

    bool operator==(const PointerOrigin&) const = default;
};

/// Something wrong that threads did. One fact stands for every thread that did it on that line.
struct KernelFact {
    enum class Kind {
        illegal_address,
        misaligned_address,
        out_of_bounds,  ///< Whether or not the hardware notices; see `fatal`.
        use_after_free,
        bad_device_free,
        unwritten_read,
        race,
        divergent_barrier,
        device_malloc_failed,
        assertion_failed,
        trap,
    };
    Kind kind = Kind::illegal_address;
    bool fatal = false;  ///< It ended the kernel with an error.
    Location where;
    bool write = false;
    Address address = 0;  ///< Of the first thread's access.
    std::uint64_t size = 0;
    Address lowest = 0;  ///< The lowest and the highest address at which such an access began.
    Address highest = 0;
    ThreadId first;
    std::uint64_t threads = 1;
    Target target;
    PointerOrigin origin;
    Location other_where;  ///< A race's earlier access; the free before a use.
    ThreadId other_thread;
    bool other_write = false;
    bool same_value = false;   ///< A race between writes that all stored the same bytes.
    std::string text;          ///< An assertion's condition, or what a trap was for.
    bool within_warp = false;  ///< A race whose two threads were always in one warp.
    bool is_volatile = false;  ///< A race between volatile accesses, so the sharing is meant.
    bool unfenced = false;     ///< A race across a lock or a flag that has no __threadfence() to back it.
    bool only_copied = false;  ///< The never-written value was only stored somewhere else.
    /// A barrier that the other threads missed only because they had exited, at `other_where`. Hardware
    /// allows that. If false, they were waiting at the barrier at `other_where`.
    bool others_exited = false;
    /// A trap that is a recursion's. `size` is the stack's, and `text` the function's name.
    bool overflowed_stack = false;
    bool called_no_function = false;     ///< A trap at a call through a pointer, which held `address`.
    bool writes_collide = false;         ///< A race in which two threads wrote one cell,
    bool reads_collide = false;          ///< and one in which a thread read what another wrote.
    bool overwrites_warps_read = false;  ///< A race in which a thread wrote what its own warp had just read.

    bool operator==(const KernelFact&) const = default;
};

/// A warp primitive whose mask does not fit the lanes. One fact stands for every warp that did it on that
/// line.
struct WarpFact {
    enum class Kind {
        lane_outside_mask,   ///< `lanes` called it, and the mask does not name them.
        lanes_never_arrive,  ///< The mask names `lanes`, which went on to other work.
        absent_value_used,   ///< A shuffle read from `lanes`, which took no part, and the value was stored.
    };

    Kind kind = Kind::lane_outside_mask;
    Location where;
    ThreadId first;  ///< A thread that made the call.
    std::uint32_t mask = 0;
    std::uint32_t lanes = 0;
    Location stored_at;
    bool only_added = false;  ///< The absent value went straight into a sum.

    bool operator==(const WarpFact&) const = default;
};

/// `count` runs of `size` bytes, each `stride` after the one before.
struct ByteRuns {
    std::uint64_t begin = 0;
    std::uint64_t size = 0;
    std::uint64_t count = 1;
    std::uint64_t stride = 0;

    bool operator==(const ByteRuns&) const = default;
};

/// How a 2-D launch indexes an array: the bytes between neighbouring cells, and between rows.
struct Indexing {
    std::uint64_t column_bytes = 0;
    std::uint64_t row_bytes = 0;

    bool operator==(const Indexing&) const = default;
};

/// Bytes, and which of them were never written.
struct StoredBytes {
    Bytes bytes;
    Bytes unwritten;  ///< A bit for each byte. It may stop after the last bit that is set.

    bool is_written(std::uint64_t at) const {
        return at / 8 >= unwritten.size() || (unwritten[at / 8] >> at % 8 & 1) == 0;
    }
    void set_unwritten(std::uint64_t at) {
        if (at / 8 >= unwritten.size()) unwritten.resize(at / 8 + 1);
        unwritten[at / 8] |= 1U << at % 8;
    }
    bool operator==(const StoredBytes&) const = default;
};

/// A __shared__ variable that a launch used.
struct SharedArray {
    Target target;
    TypeId type = 0;  ///< In KernelReport::shared_types: its own, or that of one element.
    std::optional<Indexing> indexing;
    StoredBytes contents;            ///< As block 0 left it. A run's later launches keep none.
    std::uint64_t unread_bytes = 0;  ///< That block 0 wrote and never read,
    std::vector<Location> read_at;   ///< and the first lines that read the rest.

    bool operator==(const SharedArray&) const = default;
};

/// How much of one global or constant target a launch read, or wrote.
struct Footprint {
    Target target;
    bool write = false;
    Location where;  ///< Of the first access.
    PointerOrigin origin;
    std::uint64_t begin = 0;  ///< Offsets of the first byte touched, and past the last.
    std::uint64_t end = 0;
    std::uint64_t bytes = 0;  ///< Distinct bytes touched.
    /// Constant memory only: how often a warp read it, and how many distinct addresses those reads asked for.
    std::uint64_t warp_reads = 0;
    std::uint64_t warp_addresses = 0;
    /// Bytes that were seen to be touched, in order. An irregular pattern gives only its start.
    std::vector<ByteRuns> runs;
    bool only_atomic = false;  ///< Every access was atomic or volatile, so the sharing is meant.
    std::optional<Indexing> indexing;

    bool operator==(const Footprint&) const = default;
};

/// Consecutive blocks whose threads did alike. See thread_log.h.
struct BlockRun {
    std::uint64_t blocks = 1;
    std::string states;   ///< Of each block's threads, in order: "8w246i" is 8 that worked, then 246 idle.
    bool summed = false;  ///< The blocks differ, and `states` only totals all their threads.

    bool operator==(const BlockRun&) const = default;
};

/// One byte of a global target, or of a shared or local one in the block or thread asked about.
struct CellQuery {
    Address base = 0;
    std::int64_t offset = 0;

    bool operator==(const CellQuery&) const = default;
};

/// Every access of a small launch, in the order they ran.
struct ThreadLog {
    std::vector<Target> targets;
    Bytes accesses;  ///< Packed; see thread_log.h.
    bool whole_launch = false;
    // Released fields of the format, which no run sets.
    std::string block_states;
    bool block_cut = false;
    bool thread_cut = false;
    bool cell_cut = false;

    bool operator==(const ThreadLog&) const = default;
};

/// How far the simulator has got with a long launch.
struct LaunchProgress {
    std::string kernel;
    std::uint64_t blocks_done = 0;
    std::uint64_t blocks = 0;
    double seconds_left = 0;

    bool operator==(const LaunchProgress&) const = default;
};

struct KernelReport {
    std::vector<KernelFact> facts;  ///< In the order first seen.
    std::vector<Footprint> footprints;
    std::vector<BlockRun> threads;  ///< Empty if the launch was not checked.
    std::optional<ThreadLog> log;
    std::uint64_t launch_number = 0;   ///< How many launches the run had made before this one.
    std::vector<std::string> notices;  ///< What the checkers had to leave out.
    std::vector<SharedArray> shared;
    std::vector<Type> shared_types;
    std::optional<LaunchCost> cost;  ///< Only if the request asked for it.

    /// Set if only this many of its blocks were checked. Each footprint then stands for its whole target.
    std::optional<std::uint64_t> sampled_blocks;
    std::vector<WarpFact> warp_facts;
    bool printed = false;

    bool operator==(const KernelReport&) const = default;
};

}  // namespace tutor
