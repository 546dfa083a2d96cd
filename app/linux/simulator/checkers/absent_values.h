// Follows undefined values, to see whether they are used: what a shuffle reads from a lane that took no part,
// and what a thread reads from shared memory that nothing has written.
#pragma once

#include <set>

#include "simulator/checkers/checker.h"
#include "simulator/machine/code_map.h"

namespace tutor::simulator {

/// Correct reductions and scans read such values all the time, in lanes whose results nobody uses. So from
/// such a read on, it follows the block's instructions, and marks every value that is computed from one.
class AbsentValues final : public Checker {
public:
    using Checker::Checker;

    /// Following is slow, so it is done once for each line and set of lanes.
    bool has_followed(Location where, Mask present) const { return followed_.contains({where, present}); }

    void shuffled_from_absent(Warp& warp, const Instruction& instruction, int lane, int from,
                              Mask present) override;
    void instruction_reached(const Warp& warp, const Instruction& instruction) override;
    void frame_pushed(const Warp& warp, const Frame& frame) override;
    void shuffled(const Warp& warp, const Instruction& instruction, int lane, int from) override;
    void begin_access(const Access& access) {
        if (!blocks_.empty()) [[unlikely]]
            follow(access);
    }
    /// After Unwritten, whose result it follows, and whose fact it withdraws if the value goes nowhere.
    void check(const AccessPiece& piece) {
        if (piece.unwritten != 0 && piece.access.space == MemorySpace::shared) [[unlikely]]
            read_unwritten(piece);
    }
    void block_ended(std::uint64_t block) override;
    void launch_ended(KernelReport& report) override;

private:
    struct Origin {
        WarpFact shuffle;  ///< For a read, only its line.
        bool is_read = false;
        bool is_used = false;
        std::uint8_t mark_of_sum = 0;  ///< For a value that this one has been added to.
    };
    /// For each lane, 0 or what its value stems from: one more than an index into `origins_`.
    using Marks = Lanes<std::uint8_t>;
    using Registers = std::map<Slot, Marks>;

    struct WarpState {
        std::map<const Frame*, Registers> frames;
        std::map<Address, Marks> local;  ///< By byte. What has never been marked is left out.
        Marks offered{};
        const Frame* frame = nullptr;                ///< The running one,
        const MappedStatement* statement = nullptr;  ///< and what it is doing.
    };
    struct BlockState {
        std::array<WarpState, most_block_warps> warps;
        std::map<Address, std::uint8_t> shared;  ///< Likewise.
    };

    const CodeMap& map_of(const Warp& warp);
    const MappedStatement* statement_at(const Warp& warp, const Instruction& instruction);
    BlockState& start_following(const Warp& warp);
    void read_unwritten(const AccessPiece& piece);
    void mark_as_sums(Marks& marks);
    void note_use(const Marks& marks, Mask lanes);
    void follow(const Access& access);

    std::set<std::pair<Location, Mask>> followed_;
    std::map<std::uint64_t, BlockState> blocks_;
    std::map<const Code*, CodeMap> maps_;
    std::vector<Origin> origins_;
    std::map<Location, std::set<std::uint64_t>> blocks_followed_for_reads_;
    std::vector<WarpFact> facts_;
};

}  // namespace tutor::simulator
