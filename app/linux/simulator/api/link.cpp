// The one entry point that is not CUDA's.
#include "simulator/api/device_code.h"
#include "simulator/api/entry.h"
#include "simulator/api/properties.h"
#include "simulator/replay/answers.h"

namespace tutor::simulator {
namespace {

class Link final : public SimulatorLink {
public:
    void set_up(SimulatorSetup setup) override {
        with_gpu([&](Gpu& gpu) { gpu.setup = std::move(setup); });
    }

    void on_launch_done(std::function<void(KernelReport)> done) override {
        with_gpu([&](Gpu& gpu) {
            if (!gpu.newest_launch) return;
            if (gpu.newest_launch->report) return done(*gpu.newest_launch->report);
            gpu.newest_launch->done = std::move(done);
        });
    }

    void after_queued_work(std::function<void()> look) override {
        with_gpu([&](Gpu& gpu) { gpu.queue.after_newest(std::move(look)); });
    }

    bool peek(Address address, std::uint64_t size, std::uint8_t* bytes, ByteState* states) override {
        bool readable = false;
        with_gpu([&](Gpu& gpu) {
            const MemoryBlock* const block = gpu.memory.block_at(address);
            readable = gpu.fault == cudaSuccess && block != nullptr && block->holds(address, size);
            if (readable) gpu.memory.read(address, size, bytes, states);
        });
        return readable;
    }

    Address symbol_address(const void* stand_in) override {
        Address address = 0;
        with_gpu([&](Gpu& gpu) { address = variable_behind(gpu, stand_in).base; });
        return address;
    }

    void run_queued_work() override {
        with_gpu([&](Gpu& gpu) { gpu.queue.run_through(gpu.queue.newest()); });
    }

    bool holds_output() override {
        bool holds = false;
        with_gpu([&](Gpu& gpu) { holds = !gpu.kernel_output.empty(); });
        return holds;
    }

    int finish() override {
        int fault = 0;
        with_gpu([&](Gpu& gpu) {
            gpu.queue.run_through(gpu.queue.newest());
            if (gpu.setup.pause_at.value_or(no_launch) != no_launch) {
                gpu.setup.pause([&](const ReplayQuestion& question) {
                    return answer_at_end(question, gpu.launches_made);
                });
            }
            if (!gpu.kernel_output.empty()) {
                give_notice(
                    gpu,
                    "A kernel's printf output was lost, as on a GPU: the program ended without waiting "
                    "for it. Call cudaDeviceSynchronize() after the launch.");
            }
            name_missing_features(gpu);
            fault = gpu.fault;
        });
        return fault;
    }
};

}  // namespace

extern "C" SimulatorLink* cuda_tutor_simulator_link() {
    static Link link;
    return &link;
}

}  // namespace tutor::simulator
