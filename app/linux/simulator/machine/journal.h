// Lets blocks run speculatively, on other cores, and still gives the result of running them in order.
//
// Such blocks leave global memory as it is. Their stores go into a journal, with what they read from any
// allocation that the launch stores to. When their turn comes the journal is replayed, and if a read would
// now give something else, it is thrown away and they run again.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>
#include "simulator/machine/deferred_events.h"
#include "simulator/machine/recent_writes.h"

namespace tutor::simulator {

/// What an atomic instruction leaves in memory that held `old`.
using AtomicUpdate = std::uint64_t (*)(std::uint64_t old, std::uint64_t operand,
                                       std::uint64_t second_operand);

/// Data that different cores write is kept this far apart.
constexpr std::size_t cache_line_pair = 128;

class alignas(cache_line_pair) Journal {
public:
    /// `recent` is its core's, until the next batch.
    void begin(RecentWrites& recent);
    void abandon() { abandoned_ = true; }
    bool abandoned() const { return abandoned_; }

    /// Makes room for one instruction's accesses. False if the journal has grown too long.
    bool reserve();
    std::size_t bytes() const { return used_ + entries_.size() * sizeof(Entry) + events_.bytes(); }

    std::size_t entries() const { return entries_.size(); }

    /// Returns where to read: `bytes`, or the journal's own newer write.
    std::uint8_t* note_read(std::uint8_t* bytes, std::uint32_t size);
    /// Returns where to put the new bytes. `written` may be null.
    std::uint8_t* note_write(std::uint8_t* bytes, std::uint8_t* written, std::uint32_t size);
    /// For an atomic instruction whose result nobody uses. Returns where to put its operand.
    std::uint8_t* note_update(std::uint8_t* bytes, std::uint8_t* written, std::uint32_t size,
                              AtomicUpdate update);

    /// For an observer to hear of when the journal is committed, with memory as it then is.
    void defer(DeferredEvents::Kind kind, const WarpEvent& event) {
        events_.add(kind, event, entries_.size());
    }
    void defer(const Access& access);

    /// False, with memory unchanged and nothing told, if the blocks must run again.
    bool commit(Observer* observer);

    std::string output;
    std::uint64_t instructions = 0;

private:
    struct Entry {
        std::uint8_t* bytes = nullptr;
        std::uint8_t* written = nullptr;
        AtomicUpdate update = nullptr;
        std::uint32_t size = 0;
        bool is_read = false;

        void apply(const std::uint8_t* data) const;
    };

    std::uint8_t* add(const Entry& entry);
    /// Leaves memory as it was.
    bool reads_still_hold();

    std::vector<Entry> entries_;
    std::vector<std::uint8_t> data_;  ///< The entries' bytes, one after another.
    std::size_t used_ = 0;
    RecentWrites* recent_ = nullptr;
    DeferredEvents events_;
    std::size_t joins_from_ = 0;  ///< An event lies between this entry and those before it.
    std::vector<std::uint8_t> replaced_;
    bool has_reads_ = false;
    bool abandoned_ = false;
};

}  // namespace tutor::simulator
