// The state of the simulated GPU and of the program's use of it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simulator/api/handles.h"
#include "simulator/api/repeated_launches.h"
#include "simulator/api/work_queue.h"
#include "simulator/machine/heap.h"
#include "simulator/machine/texture.h"
#include "simulator/memory/device_memory.h"
#include "trace/simulator_link.h"

namespace tutor::simulator {

class Module;

using Graph = std::vector<std::function<void()>>;

struct Stream;

/// For each stream of a capture, how much work the graph held after that stream's newest.
using CaptureProgress = std::map<const Stream*, std::size_t>;

/// Work that streams are gathering for a graph, in place of running it.
struct Capture {
    Graph work;
    Handle origin = 0;  ///< The stream in which it began.
    bool is_relaxed = false;
    bool is_invalid = false;
    CaptureProgress progress;
};

struct Stream {
    Handle owner = 0;
    unsigned flags = 0;
    int priority = 0;
    Ticket last = 0;  ///< The newest work that it holds or waits for.
    std::shared_ptr<Capture> capture;
    CaptureProgress follows;  ///< What its next work in that capture would come after.
};

struct Event {
    Handle owner = 0;
    unsigned flags = 0;
    Ticket ticket = 0;
    std::shared_ptr<double> seconds;  ///< Null until it is recorded; set when the queue reaches it.
    std::weak_ptr<Capture> capture;   ///< If it was last recorded in one.
    CaptureProgress follows;
};

struct DeviceCode {
    const void* image = nullptr;  ///< The program's own fat binary, which is read when first needed.
    Handle owner = 0;             ///< The context that the driver API loaded it into.
    std::shared_ptr<Module> module;
    std::map<std::string, int> registers;         ///< By kernel, where the image has machine code.
    std::map<std::string, Address> variables;     ///< By name in the PTX.
    std::map<std::string, void**> managed_slots;  ///< The host's pointers to its __managed__ variables.
    int architecture = 75;                        ///< That it was compiled for.
};

/// A kernel or a variable.
struct CodeName {
    Handle code = 0;
    std::string name;
};

struct KernelFunction {
    CodeName named;
    std::optional<int> max_dynamic_shared;
    int carveout = -1;
};

/// Carries a launch's report to whoever asks for it, before or after it ran.
struct PendingReport {
    std::uint64_t number = 0;
    std::optional<KernelReport> report;
    std::function<void(KernelReport)> done;
    bool has_run = false;  ///< A graph may run it again.
};

struct BlasHandle {
    Handle stream = 0;
    bool takes_device_scalars = false;
};

/// The settings that a device reset restores.
struct ContextSettings {
    DeviceHeap heap;
    std::map<int, std::uint64_t> limits;  ///< Those that the program has set, the heap's aside.
    bool has_printed = false;
    int cache_config = 0;
    unsigned flags = 0;
};

constexpr Handle primary_context = first_context - 1;

/// Contexts own blocks, streams, events and modules. The rest, a fault included, they share.
struct Gpu {
    SimulatorSetup setup;
    std::set<std::string> notices_given;

    DeviceMemory memory;
    ContextSettings settings;
    cudaError_t fault = cudaSuccess;  ///< The sticky error.

    bool properties_were_read = false;
    bool initialised = false;
    bool primary_active = false;
    int primary_users = 0;
    bool runtime_holds_primary = false;
    HandleTable<unsigned> contexts{first_context};  ///< The flags of each created one.

    HandleTable<DeviceCode> code{first_module};
    HandleTable<KernelFunction> functions{first_function};
    std::map<const void*, Handle> function_of_stub;
    std::map<const void*, CodeName> variable_of_stand_in;

    WorkQueue queue;
    HandleTable<Stream> streams{first_stream};
    HandleTable<Event> events{first_event};
    HandleTable<Graph> graphs{first_graph};  ///< Instantiated ones too.
    HandleTable<TexelArray> arrays{first_array};
    Textures textures;
    std::uint64_t textures_made = 0;
    HandleTable<BlasHandle> blas_handles{first_blas_handle};
    std::map<Handle, Handle> streams_of_generators;  ///< cuRAND's, but for those that fill the host's memory.
    std::set<std::pair<int, int>> peers;             ///< A device, and one that it has been allowed to reach.
    std::map<Handle, std::uint64_t> release_thresholds;  ///< Of the memory pools.
    std::map<std::string, std::string> ptx_of_cubins;    ///< Those that the program has had from NVRTC.
    Address grid_workspace = 0;
    Ticket last_in_default_stream = 0;
    Ticket last_in_blocking_streams = 0;
    std::set<Ticket> polled;
    std::set<Address> frees_queued;
    double seconds = 0;             ///< The simulated clock.
    bool has_timing_event = false;  ///< An event that can be timed has been recorded.
    std::shared_ptr<PendingReport> newest_launch;
    std::uint64_t launches_made = 0;
    RepeatedLaunches repeated_launches;
    /// As in Launch. It is more than the checkers could do in ten seconds on one core.
    std::uint64_t check_budget = 1'000'000'000;
    std::set<std::pair<const Module*, std::size_t>> kernels_run;
    std::string kernel_output;  ///< From printf, held until the program waits.
};

struct CallConfiguration {
    Dim3 grid;
    Dim3 block;
    std::uint64_t shared_bytes = 0;
    Handle stream = 0;
    bool cooperative = false;
};

/// What CUDA keeps for each thread of the host.
struct HostThread {
    cudaError_t last_error = cudaSuccess;
    std::vector<Handle> contexts;  ///< The current one is last.
    std::vector<CallConfiguration> configurations;
    Handle own_stream = 0;  ///< Behind cudaStreamPerThread.
    bool in_callback = false;
    int device = 0;
};

HostThread& host_thread();

/// `what` completes "The simulator does not support ...".
[[noreturn]] void refuse_to_simulate(const Gpu& gpu, const std::string& what, Location where = {});

/// Tells the user, once.
void give_notice(Gpu& gpu, const std::string& sentence);

}  // namespace tutor::simulator
