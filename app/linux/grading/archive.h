// Unpacks what students and course systems hand in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>

namespace tutor::grading {

/// What may still be unpacked. Archives share one, so that many small ones cannot add up to more.
struct ArchiveBudget {
    std::uint64_t bytes = 0;
    std::uint64_t entries = 0;
};

constexpr ArchiveBudget student_budget{64 << 20, 2000};
constexpr ArchiveBudget class_budget{std::uint64_t{2} << 30, 100'000};

/// The message is a sentence that begins with "It".
struct BadArchive : std::runtime_error {
    using std::runtime_error::runtime_error;
};

bool is_archive_name(const std::filesystem::path& file);

/// Writes its plain files below `folder`, and takes their size from `budget`. Links, devices and names that
/// lead out of the folder are left out. Throws BadArchive.
void unpack(const std::filesystem::path& archive, const std::filesystem::path& folder, ArchiveBudget& budget);

}  // namespace tutor::grading
