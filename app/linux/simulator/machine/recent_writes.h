// Where a journal holds its newest writes, so that `sum[i] += x` in a loop reads what it has just written.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tutor::simulator {

/// It may forget a write, and knows nothing of those that overlap. That costs only time, since a journal
/// checks each read as it is committed.
class RecentWrites {
public:
    void forget_all() { ++generation_; }

    void note(const std::uint8_t* bytes, std::uint32_t size, std::size_t place) {
        if (!slots_.empty()) slots_[index_of(bytes)] = {bytes, generation_, size, place};
    }

    std::optional<std::size_t> find(const std::uint8_t* bytes, std::uint32_t size) {
        // A kernel that never reads what it stores to pays nothing.
        if (slots_.empty()) slots_.resize(std::size_t{1} << index_bits);
        const Slot& slot = slots_[index_of(bytes)];
        const bool holds = slot.bytes == bytes && slot.generation == generation_ && slot.size >= size;
        return holds ? std::optional(slot.place) : std::nullopt;
    }

private:
    struct Slot {
        const std::uint8_t* bytes = nullptr;
        std::uint32_t generation = 0;
        std::uint32_t size = 0;
        std::size_t place = 0;
    };
    static constexpr int index_bits = 14;

    static std::size_t index_of(const std::uint8_t* bytes) {
        constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
        return reinterpret_cast<std::uintptr_t>(bytes) * golden_ratio >> (64 - index_bits);
    }

    std::vector<Slot> slots_;
    std::uint32_t generation_ = 0;
};

}  // namespace tutor::simulator
