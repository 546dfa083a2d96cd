// Loads PTX and runs its kernels.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/machine/heap.h"
#include "simulator/machine/texture.h"
#include "simulator/memory/global_memory.h"
#include "trace/kernel_report.h"

namespace tutor::simulator {

class Observer;
class LaunchView;
class Linker;

/// Of each thread.
constexpr std::uint64_t max_local_bytes = 512 << 10;

/// A variable in global or constant memory. Those that the compiler made, such as string literals, count.
struct ModuleVariable {
    std::string name;  ///< As in the PTX, so mangled.
    bool constant = false;
    bool managed = false;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
};

struct KernelParameter {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

struct Kernel {
    std::string name;  ///< As in the PTX, so mangled.
    std::vector<KernelParameter> parameters;
    std::uint32_t parameter_bytes = 0;
    std::uint32_t max_threads = 0;  ///< From __launch_bounds__; 0 without.
};

/// What a kernel needs, with the functions that it may call.
struct KernelNeeds {
    std::uint32_t static_shared_bytes = 0;
    std::uint32_t local_bytes = 0;  ///< Of the kernel's own frame.
};

inline const Textures no_textures;

/// Makes an observer for one launch.
using ObserverFactory = std::function<std::unique_ptr<Observer>(LaunchView&)>;

struct Launch {
    Dim3 grid;
    Dim3 block;
    std::uint32_t dynamic_shared_bytes = 0;
    Bytes parameters;  ///< Laid out as Kernel::parameters says.
    /// Each is told of every event, in this order. With none, the report holds only what ended the kernel.
    std::vector<ObserverFactory> observers;
    unsigned cores = 0;     ///< How many may be used; 0 for all.
    bool portable = false;  ///< Runs the code meant for a processor without AVX2.
    /// Blocks run in order and in plain code until they have run this many instructions, which is at least 1.
    std::uint64_t first_instructions = 250'000;
    /// How many more instructions may be checked. A launch that needs more is checked by a sample of its
    /// blocks, and one that needs less takes them. Null checks every block.
    std::uint64_t* check_budget = nullptr;
    std::uint64_t check_reserve = 0;  ///< The part of that budget which this launch may not take.
    /// As in SimulatorSetup, but without the kernel's name.
    std::function<bool(LaunchProgress, double seconds_worked)> progress;
    bool cooperative = false;    ///< All its blocks are under way at once.
    Address grid_workspace = 0;  ///< Where a cooperative launch's blocks count their arrivals.
    std::uint32_t multiprocessors = 16;
    std::uint64_t stack_bytes = 1024;  ///< cudaLimitStackSize
    const Textures* textures = &no_textures;
};

enum class Fault {
    none,
    illegal_address,     ///< cudaErrorIllegalAddress
    misaligned_address,  ///< cudaErrorMisalignedAddress
    trap,                ///< cudaErrorLaunchFailure
    assertion,           ///< cudaErrorAssert
};

struct Refusal {
    std::string what;  ///< Completes "The simulator does not support ...".
    Location where;
};

/// A launch that a kernel has made.
struct ChildLaunch {
    Address kernel = 0;
    Dim3 grid;
    Dim3 block;
    std::uint32_t shared_bytes = 0;
    Address buffer = 0;  ///< A block of the device heap that holds its arguments.
    Location where;
    bool is_tail = false;  ///< It waits for the others.
};

struct LaunchResult {
    Fault fault = Fault::none;
    std::optional<Refusal> refusal;  ///< If set, the kernel did not run to its end.
    KernelReport report;
    std::vector<ChildLaunch> children;  ///< For the caller to run.
    std::string output;                 ///< From printf, for stdout.
    std::string errors;                 ///< From assert, for stderr.
    std::uint64_t instructions = 0;     ///< Run by all warps together, in whichever version of the code.
    /// For a large launch: the blocks that ran in plain code before any other, and their instructions.
    std::uint64_t first_blocks = 0;
    std::uint64_t first_instructions = 0;
    bool gave_up = false;  ///< `Launch::progress` stopped it.
    /// Of the blocks that ran in order: accesses to global memory whose lanes lie apart.
    std::uint64_t scattered_accesses = 0;
    bool read_clock = false;                   ///< The kernel looked at a clock, whose ticks are not a GPU's.
    std::map<Address, Address> stored_ranges;  ///< As in Grid.
};

/// One PTX text. A function is decoded when a launch first needs it.
class Module {
public:
    /// `sources` gives `.loc` lines their meaning. Throws std::runtime_error, naming the line, if the text
    /// is not PTX.
    Module(std::string ptx, const std::vector<SourceFile>& sources);
    Module(Module&&) noexcept;
    Module& operator=(Module&&) noexcept;
    ~Module();

    const std::vector<ModuleVariable>& variables() const;
    const std::vector<Kernel>& kernels() const;
    std::optional<std::size_t> find_kernel(std::string_view name) const;
    /// By the address that device code has for it.
    std::optional<std::size_t> kernel_at(Address address) const;
    KernelNeeds needs(std::size_t kernel);

    /// What ptxas gave each function of the stack, by name. Call it before any function is decoded.
    void set_frame_bytes(std::map<std::string, int> frame_bytes);

    /// Says where each of `variables()` lies. Call it before what follows, and again if they move.
    void bind(std::span<const Address> addresses);

    /// The first bytes of a variable's initial value; the rest are zero.
    Bytes initial_bytes(std::size_t variable) const;

    /// Runs a launch to its end. The caller has checked its shape against the device's limits.
    LaunchResult run(std::size_t kernel, const Launch& launch, GlobalMemory& memory, DeviceHeap& heap);

private:
    std::unique_ptr<Linker> linker_;
};

}  // namespace tutor::simulator
