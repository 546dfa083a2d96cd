// The runtime under the probe: NVIDIA's, or the simulator.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "trace/replay.h"
#include "trace/run_request.h"
#include "trace/simulator_link.h"

namespace tutor::runner {

/// The runtime cannot be used. The message is for the user.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Some device memory as it stands once the work queued before it has run.
struct Snapshot {
    struct Piece {
        RegionId region = 0;
        Address address = 0;
        bool pinned = false;
        Contents contents;  ///< The probe fills in the states that it already knows.
    };
    enum class State { pending, taken, lost };

    std::vector<Piece> pieces;
    State state = State::pending;
};

class Device {
public:
    virtual ~Device() = default;

    virtual RanOn identity() = 0;
    /// What a simulator beside it should take over. Empty for a simulator.
    virtual std::optional<DeviceModel> model() { return std::nullopt; }
    /// Makes the runtime's functions visible to the program. Throws Unavailable, as does warm_up.
    virtual void load_libraries(const Program& /*program*/) {}
    /// Does ahead of time what the program's first call would otherwise wait for.
    virtual void warm_up() {}
    /// `hooks` has `refuse` and `notice` set.
    virtual void begin_run(const RunRequest& /*request*/, const SimulatorSetup& /*hooks*/) {}

    /// Asks for a snapshot. It neither waits nor asks for an error, which would change what the program sees.
    /// False if there is no room for the copy just now.
    virtual bool request(const std::shared_ptr<Snapshot>& snapshot, void* stream) = 0;
    /// Marks the snapshots that have arrived. With `expected`, no work is ahead of them, so it waits a
    /// little.
    virtual void collect(bool /*expected*/) {}
    /// The context is about to be destroyed.
    virtual void leave_context() {}
    /// Only the simulator needs this to get on with its work.
    virtual void run_queued_work() {}

    /// Waits for all queued work. Returns the error of a kernel that faulted, or 0.
    virtual int finish() = 0;

    virtual Address symbol_address(const void* stand_in) = 0;
    /// Does ahead of time what the kernel's first launch would otherwise wait for.
    virtual void load_kernel(const void* /*stub*/) {}
    /// Only the simulator tells which bytes a kernel wrote, and reports on its threads.
    virtual bool is_simulated() const = 0;
    /// False under WSL, where touching managed memory while any kernel runs is a crash.
    virtual bool shares_managed_memory() const { return true; }
    /// Whether kernels have printed something that no wait has shown yet. A GPU cannot tell.
    virtual bool holds_output() const { return false; }
    virtual void on_launch_done(const std::function<void(KernelReport)>& /*done*/) {}
};

/// Both throw Unavailable. Only the simulator may be opened before a fork.
std::unique_ptr<Device> open_simulator();
std::unique_ptr<Device> open_gpu();

}  // namespace tutor::runner
