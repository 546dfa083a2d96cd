#include "simulator/machine/journal.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tutor::simulator {
namespace {

constexpr std::size_t largest_access = 32 * 16;
constexpr std::size_t longest_journal = 32 << 20;

}  // namespace

void Journal::begin(RecentWrites& recent) {
    recent_ = &recent;
    recent.forget_all();
    entries_.clear();
    events_.clear();
    joins_from_ = 0;
    output.clear();
    used_ = instructions = 0;
    has_reads_ = abandoned_ = false;
}

bool Journal::reserve() {
    if (data_.size() < used_ + largest_access) data_.resize(2 * used_ + 4 * largest_access);
    return bytes() < longest_journal;
}

std::uint8_t* Journal::add(const Entry& entry) {
    Entry* last = entries_.size() == joins_from_ ? nullptr : &entries_.back();
    const bool continues =
        last != nullptr && last->bytes + last->size == entry.bytes && last->is_read == entry.is_read &&
        last->update == nullptr && entry.update == nullptr &&
        entry.written == (last->written != nullptr ? last->written + last->size : nullptr) &&
        last->size + entry.size <= largest_access;
    if (continues) {
        last->size += entry.size;
    } else {
        entries_.push_back(entry);
    }
    used_ += entry.size;
    return &data_[used_ - entry.size];
}

std::uint8_t* Journal::note_read(std::uint8_t* bytes, std::uint32_t size) {
    has_reads_ = true;
    const auto own = recent_->find(bytes, size);
    std::uint8_t* const newest = own ? &data_[*own] : bytes;
    std::memcpy(add({.bytes = bytes, .size = size, .is_read = true}), newest, size);
    return newest;
}

std::uint8_t* Journal::note_write(std::uint8_t* bytes, std::uint8_t* written, std::uint32_t size) {
    recent_->note(bytes, size, used_);
    return add({bytes, written, nullptr, size});
}

std::uint8_t* Journal::note_update(std::uint8_t* bytes, std::uint8_t* written, std::uint32_t size,
                                   AtomicUpdate update) {
    return add({bytes, written, update, size});
}

void Journal::defer(const Access& access) {
    joins_from_ = entries_.size();
    if (!events_.add(access, entries_.size())) abandon();
}

void Journal::Entry::apply(const std::uint8_t* data) const {
    if (update == nullptr) return void(std::memcpy(bytes, data, size));
    std::uint64_t old = 0;
    std::uint64_t operand = 0;
    std::memcpy(&old, bytes, size);
    std::memcpy(&operand, data, size);
    const std::uint64_t updated = update(old, operand, 0);
    std::memcpy(bytes, &updated, size);
}

/// A read may depend on the journal's own writes, so those are made and then taken back.
bool Journal::reads_still_hold() {
    replaced_.resize(data_.size());
    std::size_t at = 0;
    std::size_t count = 0;
    for (const Entry& entry : entries_) {
        if (entry.is_read && std::memcmp(entry.bytes, &data_[at], entry.size) != 0) break;
        if (!entry.is_read) {
            std::memcpy(&replaced_[at], entry.bytes, entry.size);
            entry.apply(&data_[at]);
        }
        at += entry.size;
        ++count;
    }
    const bool hold = count == entries_.size();
    while (count-- > 0) {
        const Entry& entry = entries_[count];
        at -= entry.size;
        if (!entry.is_read) std::memcpy(entry.bytes, &replaced_[at], entry.size);
    }
    return hold;
}

bool Journal::commit(Observer* observer) {
    if (abandoned_ || (has_reads_ && !reads_still_hold())) return false;
    const std::uint8_t* data = data_.data();
    std::size_t event = 0;
    for (std::size_t index = 0; index < entries_.size(); data += entries_[index++].size) {
        for (; event < events_.count() && events_.entry_of(event) <= index; ++event)
            events_.tell(*observer, event);
        const Entry& entry = entries_[index];
        if (!entry.is_read) entry.apply(data);
        if (entry.written != nullptr) std::memset(entry.written, 1, entry.size);
    }
    for (; event < events_.count(); ++event) events_.tell(*observer, event);
    return true;
}

}  // namespace tutor::simulator
