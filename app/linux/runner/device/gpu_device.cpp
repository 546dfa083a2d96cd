#include <cuda.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <deque>
#include <optional>

#include "runner/device/gpu_setup.h"
#include "runner/device/loaded_function.h"
#include "trace/steps.h"

namespace tutor::runner {
namespace {

constexpr std::size_t arena_bytes = 4 << 20;
constexpr std::size_t marker_bytes = 64;
constexpr auto longest_expected_wait = std::chrono::milliseconds(250);

/// Snapshots are asynchronous driver copies into pinned memory, each followed by a marker that the
/// host polls. Any call that waits or asks would make the driver notice a fault, and so move the error
/// to an earlier line of the program.
class GpuDevice final : public Device {
public:
    GpuDevice() { load_driver(); }

    std::optional<DeviceModel> model() override { return model_of_gpu(); }
    bool shares_managed_memory() const override {
        static const bool answer = [] {
            int shares = 1;
            call_cuda("cuDeviceGetAttribute", &shares, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 0);
            return shares != 0;
        }();
        return answer;
    }
    RanOn identity() override {
        start_driver();
        return identify_gpu();
    }

    void load_libraries(const Program& program) override {
        require_driver_for_runtime(program);
        for (const std::string& library : program.gpu_libraries) load_gpu_library(library);
        unchecked_.reset();
        if (driver_is_older_than_toolkit(program) && program.library != last_checked_) unchecked_ = program;
    }

    void warm_up() override {
        if (arena_ == nullptr) {
            start_driver();
            make_context();
            allocate_arena();
        }
        if (!unchecked_) return;
        require_loadable_code(*unchecked_);
        last_checked_ = unchecked_->library;
    }

    bool request(const std::shared_ptr<Snapshot>& snapshot, void* stream) override {
        if (arena_ == nullptr && !allocate_arena()) return false;
        if (in_flight_.empty()) used_ = 0;
        std::size_t bytes = marker_bytes;
        for (const auto& piece : snapshot->pieces) bytes += padded_size(piece);
        if (bytes > arena_bytes - used_) return false;

        std::uint8_t* const marker = arena_ + used_;
        std::memset(marker, 0, marker_bytes);
        std::uint8_t* to = marker + marker_bytes;
        int code = 0;
        for (const auto& piece : snapshot->pieces) {
            if (piece.pinned || code != 0) continue;
            code = call_cuda("cuMemcpyDtoHAsync_v2", to, piece.address, piece.contents.bytes.size(), stream);
            to += padded_size(piece);
        }
        if (code == 0) code = call_cuda("cuStreamWriteValue32_v2", stream, marker, 1U, 0U);
        used_ += bytes;
        if (code == 0) in_flight_.push_back({snapshot, marker});
        if (is_sticky(code)) snapshot->state = Snapshot::State::lost;
        return code == 0 || is_sticky(code);
    }

    void collect(bool expected) override {
        const auto deadline = std::chrono::steady_clock::now() + longest_expected_wait;
        while (!in_flight_.empty()) {
            if (__atomic_load_n(in_flight_.front().marker, __ATOMIC_ACQUIRE) != 0) {
                take(in_flight_.front());
                in_flight_.pop_front();
            } else if (!expected || std::chrono::steady_clock::now() > deadline) {
                return;
            }
        }
    }

    void leave_context() override {
        finish();
        arena_ = nullptr;
    }

    int finish() override {
        const int code = call_cuda("cuCtxSynchronize");
        collect(false);
        for (const InFlight& each : in_flight_) each.snapshot->state = Snapshot::State::lost;
        in_flight_.clear();
        return is_sticky(code) ? code : 0;
    }

    Address symbol_address(const void* stand_in) override {
        Address address = 0;
        // The probe asks before the program's first call in a context, so the only error to clear is its own.
        if (call_cuda("cudaGetSymbolAddress", &address, stand_in) != 0) call_cuda("cudaGetLastError");
        return address;
    }

    void load_kernel(const void* stub) override {
        // More room than cudaFuncAttributes takes in any toolkit.
        std::array<std::uint64_t, 128> attributes{};
        if (call_cuda("cudaFuncGetAttributes", attributes.data(), stub) != 0) call_cuda("cudaGetLastError");
    }

    bool is_simulated() const override { return false; }

private:
    struct InFlight {
        std::shared_ptr<Snapshot> snapshot;
        std::uint8_t* marker;
    };

    static std::size_t padded_size(const Snapshot::Piece& piece) {
        return (piece.contents.bytes.size() + marker_bytes - 1) / marker_bytes * marker_bytes;
    }

    static void take(const InFlight& arrived) {
        const std::uint8_t* from = arrived.marker + marker_bytes;
        for (auto& piece : arrived.snapshot->pieces) {
            // A copy from host to host would make the driver wait, so pinned memory is read here.
            const auto* source = piece.pinned ? reinterpret_cast<const std::uint8_t*>(piece.address) : from;
            std::copy_n(source, piece.contents.bytes.size(), piece.contents.bytes.begin());
            if (!piece.pinned) from += padded_size(piece);
        }
        arrived.snapshot->state = Snapshot::State::taken;
    }

    bool allocate_arena() {
        return call_cuda("cuMemHostAlloc", &arena_, arena_bytes,
                         CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP) == 0;
    }

    std::optional<Program> unchecked_;  ///< The next program, if the driver may be too old to load it.
    std::string last_checked_;
    std::uint8_t* arena_ = nullptr;
    std::size_t used_ = 0;
    std::deque<InFlight> in_flight_;
};

}  // namespace

std::unique_ptr<Device> open_gpu() {
    return std::make_unique<GpuDevice>();
}

}  // namespace tutor::runner
