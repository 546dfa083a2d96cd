#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "machine/kernel_text.h"
#include "machine/rig.h"
#include "simulator/checkers/checkers.h"

namespace tutor::test {
namespace {

using simulator::Fault;
using simulator::Launch;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

struct KernelRun : simulator::LaunchResult {
    Words words;
};

/// %a points to `words`, and %b is null.
KernelRun run_body(const std::string& body, const Launch& launch, const Words& words = Words(64),
                   const std::string& before = "") {
    MachineRig rig(kernel_text(body, before));
    const Address address = rig.upload(words);
    KernelRun run{rig.run("k", launch, {address, 0, words.size()})};
    run.words = rig.download<std::uint32_t>(address, words.size());
    return run;
}

TEST(Divergence, LanesMeetAgainWhereverTheBlocksStandInTheText) {
    const KernelRun run = run_body(R"(setp.lt.u32 %p0, %t, 5; @%p0 bra late;
        join: activemask.b32 %r0; st.u32 [%own], %r0; ret;
        late: bra join;)",
                                   {.block = {32}}, Words(32));
    EXPECT_THAT(run.words, Each(0xffffffff));
}

TEST(Divergence, LanesThatContinueWaitForTheRestOfTheLoop) {
    const KernelRun run = run_body(R"(mov.u32 %r1, 0; mov.u32 %r2, -1;
        head: activemask.b32 %r0; and.b32 %r2, %r2, %r0; add.u32 %r1, %r1, 1;
        setp.gt.u32 %p1, %r1, 3; @%p1 bra done;
        setp.lt.u32 %p0, %t, 5; @%p0 bra head;
        add.u32 %r3, %r1, 1; bra head;
        done: st.u32 [%own], %r2;)",
                                   {.block = {32}}, Words(32));
    EXPECT_THAT(run.words, Each(0xffffffff));
}

TEST(Divergence, AJumpTableSendsEachLaneToItsCase) {
    const KernelRun run = run_body(R"(cases: .branchtargets two, one, two; brx.idx %t, cases;
        one: st.u32 [%own], 1; ret;
        two: st.u32 [%own], 2;)",
                                   {.block = {3}}, Words(3));
    EXPECT_THAT(run.words, ElementsAre(2, 1, 2));
}

TEST(Barriers, ThreadsThatExitedAreNotWaitedFor) {
    const KernelRun run =
        run_body("setp.ge.u32 %p0, %t, 40; @%p0 ret; bar.red.popc.u32 %r0, 0, !%p0; st.u32 [%own], %r0;",
                 {.block = {96}}, Words(40));
    EXPECT_THAT(run.words, Each(40));
}

TEST(Barriers, ADeadlockIsRefusedAtItsLine) {
    const KernelRun run = run_body(
        "setp.eq.u32 %p0, %t, 0; @%p0 bra other; bar.sync 0; ret; other: .loc 1 7 1\n bar.warp.sync -1;",
        {.block = {32}});
    ASSERT_TRUE(run.refusal);
    EXPECT_EQ(run.refusal->where.line, 7);
}

TEST(Spinning, AWarpCanWaitForALaterWarpOrBlock) {
    const std::string body = R"(setp.eq.u32 %p0, %i, 63; @%p0 st.volatile.u32 [%a+256], 9;
        again: ld.volatile.u32 %r0, [%a+256]; setp.eq.u32 %p1, %r0, 0; @%p1 bra again; st.u32 [%own], %r0;)";
    EXPECT_THAT(run_body(body, {.block = {64}}, Words(65)).words, Each(9));
    EXPECT_THAT(run_body(body, {.grid = {4}, .block = {16}}, Words(65)).words, Each(9));
}

TEST(Spinning, LanesOfOneWarpTakeALockInTurn) {
    const KernelRun run =
        run_body(R"(again: atom.cas.b32 %r0, [%a], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra again;
        ld.u32 %r1, [%a+4]; add.u32 %r1, %r1, 1; st.u32 [%a+4], %r1; atom.exch.b32 %r0, [%a], 0;)",
                 {.block = {64}}, Words(2));
    EXPECT_THAT(run.words, ElementsAre(0, 64));
}

TEST(Races, APlainIncrementByAWholeBlockAddsOne) {
    EXPECT_EQ(run_body("ld.u32 %r0, [%a]; add.u32 %r0, %r0, 1; st.u32 [%a], %r0;", {.block = {256}}).words[0],
              1);
}

TEST(Cores, AnyNumberOfThemGivesTheResultOfBlockOrder) {
    const std::string delay =
        "mov.u32 %r7, 0; busy: add.u32 %r7, %r7, 1; setp.lt.u32 %p3, %r7, 400; @%p3 bra busy;";
    for (const char* body :
         {"ld.u32 %r0, [%own]; mad.lo.u32 %r0, %r0, 3, %i; st.u32 [%own], %r0;",
          "ld.u32 %r0, [%own]; add.u32 %r0, %r0, 1; st.u32 [%own+128], %r0;",
          "st.u32 [%own], %c; ld.u32 %r0, [%own]; add.u32 %r0, %r0, 1; st.u32 [%own], %r0;",
          "st.u32 [%own], 7; setp.ne.u32 %p0, %c, 700; @%p0 ret; ld.u32 %r0, [%own+-128]; st.u32 [%a], %r0;",
          "mul.lo.u32 %r0, %i, 77; rem.u32 %r0, %r0, 999; mad.wide.u32 %rd0, %r0, 4, %a; st.u32 [%rd0], %i;",
          "st.u32 [%own], %c; st.u8 [%own+1], 5; ld.u32 %r0, [%own]; st.u32 [%own], %r0;",
          "st.u32 [%own], %c; red.add.u32 [%own], 2; ld.u32 %r0, [%own]; st.u32 [%own], %r0;",
          "mad.wide.u32 %rd0, %c, 4, %a; st.u32 [%rd0], %c; ld.u32 %r0, [%rd0]; st.u32 [%own], %r0;",
          "cvt.rn.f32.u32 %r0, %i; red.add.f32 [%a], %r0;",
          "atom.add.u32 %r0, [%a], 1; st.u32 [%own+4], %r0;",
          "setp.eq.u32 %p0, %c, 900; @%p0 st.u32 [%b], 1; st.u32 [%own], %c;"}) {
        Words start(1001 * 32);
        std::iota(start.begin(), start.end(), 0);
        const KernelRun alone = run_body(delay + body, {.grid = {1000}, .block = {32}, .cores = 1}, start);
        const KernelRun spread = run_body(delay + body, {.grid = {1000}, .block = {32}, .cores = 3}, start);
        EXPECT_NE(alone.words, start) << body;
        EXPECT_TRUE(alone.words == spread.words && alone.report == spread.report &&
                    alone.instructions == spread.instructions)
            << body;
    }
}

TEST(Faults, ANullLoadedFromASymbolIsTracedToItAndCountsEveryThread) {
    MachineRig rig(kernel_text(
        "ld.global.u64 %rd0, [table]; mad.wide.u32 %rd0, %i, 4, %rd0; .loc 1 8 1\n st.u32 [%rd0], 1;",
        ".global .u64 table = 0;"));
    const simulator::LaunchResult result =
        rig.run("k", {.grid = {2}, .block = {40}, .observers = {simulator::make_checkers}}, {});
    EXPECT_EQ(result.fault, Fault::illegal_address);
    ASSERT_EQ(result.report.facts.size(), 1);
    const KernelFact& fact = result.report.facts[0];
    EXPECT_TRUE(fact.fatal && fact.write);
    EXPECT_EQ(fact.where.line, 8);
    EXPECT_EQ(fact.threads, 80);
    EXPECT_EQ(fact.origin.kind, PointerOrigin::Kind::memory);
    EXPECT_EQ(fact.origin.at, rig.variables[0]);
}

TEST(Faults, CodeFromAHeaderIsBlamedOnTheUsersLine) {
    const std::string inlined =
        ".loc 1 5 2\n .loc 2 90 1, function_name $f, inlined_at 1 5 2\n"
        ".loc 2 70 1, function_name $g, inlined_at 2 90 1\n st.u32 [%a+2], 1;";
    const KernelRun misaligned = run_body(inlined, {});
    EXPECT_EQ(misaligned.fault, Fault::misaligned_address);
    EXPECT_EQ(misaligned.report.facts.at(0).where.line, 5);
    const KernelRun called =
        run_body(".loc 1 6 1\n call f;", {}, Words(1), ".func f { .loc 2 90 1\n trap; }");
    EXPECT_EQ(called.fault, Fault::trap);
    EXPECT_EQ(called.report.facts.at(0).where.line, 6);
}

TEST(Refusals, AnInstructionIsRefusedByNameOnlyIfAThreadReachesIt) {
    const std::string body =
        "setp.eq.u32 %p0, %t, 1; .loc 1 4 1\n @%p0 suld.b.1d.b32.zero {%r0}, [%a, {%t}];";
    EXPECT_FALSE(run_body(body, {}).refusal);
    const simulator::Refusal refusal = run_body(body, {.block = {2}}).refusal.value();
    EXPECT_THAT(refusal.what, HasSubstr("surfaces"));
    EXPECT_EQ(refusal.where.line, 4);
    EXPECT_THAT(run_body("min.relu.s32 %r0, %t, %t;", {}).refusal.value().what, HasSubstr("min.relu.s32"));
}

TEST(Sample, PastTheBudgetEveryBlockRunsAndTheLastIsStillChecked) {
    constexpr std::uint32_t blocks = 4096;
    std::uint64_t budget = 0;
    const KernelRun run = run_body("st.u32 [%own], %c;",
                                   {.grid = {blocks},
                                    .observers = {simulator::make_checkers},
                                    .first_instructions = 1,
                                    .check_budget = &budget},
                                   Words(blocks - 1));
    EXPECT_EQ(run.words.at(blocks / 3), blocks / 3);
    EXPECT_LT(run.report.sampled_blocks.value(), blocks / 16);
    EXPECT_EQ(run.report.facts.at(0).first.block, blocks - 1);
}

TEST(Clock, ALoopThatWaitsForSecondsEndsAndSaysSo) {
    const KernelRun run =
        run_body("again: mov.u64 %rd0, %clock64; setp.lt.u64 %p0, %rd0, 5000000000; @%p0 bra again;", {});
    EXPECT_TRUE(run.read_clock);
    EXPECT_LT(run.instructions, 1'000'000);
}

using Pointers = std::vector<simulator::Pointer>;

/// Notes what each store was aimed at.
struct StoreWatcher : simulator::Observer {
    StoreWatcher(simulator::LaunchView& launch, Pointers& into) : view(launch), pointers(into) {}
    void accessed(const simulator::Access& access) override {
        if (access.kind == simulator::AccessKind::write) pointers.push_back(view.pointer(access.tags[0]));
    }

    simulator::LaunchView& view;
    Pointers& pointers;
};

Launch noting_stores(Pointers& pointers) {
    return {.observers = {
                [&](simulator::LaunchView& view) { return std::make_unique<StoreWatcher>(view, pointers); }}};
}

struct InstructionCounter : simulator::Observer {
    explicit InstructionCounter(std::uint64_t& into) : count(into) {}
    bool follows_instructions(std::uint64_t block) override { return block == 1; }
    void instruction_reached(const simulator::Warp& /*warp*/,
                             const simulator::Instruction& /*instruction*/) override {
        ++count;
    }

    std::uint64_t& count;
};

TEST(Observers, EachIsToldOfEventsAndOneCanFollowTheInstructionsOfABlock) {
    Pointers stores;
    std::uint64_t followed = 0;
    Launch launch = noting_stores(stores);
    launch.grid = {2};
    launch.observers.emplace_back(simulator::make_checkers);
    launch.observers.emplace_back(
        [&](simulator::LaunchView&) { return std::make_unique<InstructionCounter>(followed); });
    const KernelRun run = run_body("st.u32 [%own], 1;", launch);
    EXPECT_EQ(stores.size(), 2);
    EXPECT_EQ(run.report.footprints.size(), 1);
    EXPECT_EQ(followed, run.instructions / 2);
}

TEST(Provenance, ATagSurvivesASpillACallAndAnOverrunIntoTheNextBuffer) {
    MachineRig rig(
        kernel_text(R"(.local .b64 spill; st.local.u64 [spill], %a; ld.local.u64 %rd0, [spill];
        add.u64 %rd0, %b, %rd0; { .param .b64 p; st.param.b64 [p], %rd0; call f, (p); })",
                    ".func f(.param .b64 p) { .reg .b64 %p; ld.param.u64 %p, [p]; st.u32 [%p], 1; ret; }"));
    const Address first = rig.upload(Words(4));
    const Address second = rig.upload(Words(4));
    Pointers stores;
    rig.run("k", noting_stores(stores), {first, second - first});
    EXPECT_EQ(rig.download<std::uint32_t>(second, 1)[0], 1);
    EXPECT_EQ(stores.at(1).target.base, first);
    EXPECT_EQ(stores.at(1).origin.kind, PointerOrigin::Kind::argument);
}

TEST(Provenance, A32BitSharedAddressNamesItsVariable) {
    Pointers stores;
    run_body(
        ".shared .b8 _ZZ1kE4tile[8]; .shared .b8 next[64]; mov.u32 %r0, _ZZ1kE4tile; add.u32 %r1, %r0, 12; "
        "st.shared.u32 [%r1], 1; st.shared.u32 [next], 1;",
        noting_stores(stores));
    EXPECT_EQ(stores.at(0).target.name, "tile");
    EXPECT_EQ(stores.at(0).target.size, 8);
}

TEST(Heap, LiveBlocksNeverOverlapAndFreeingAllOfThemRestoresItWhole) {
    simulator::DeviceMemory memory;
    simulator::DeviceHeap heap;
    std::mt19937 random(1);
    std::map<Address, std::uint64_t> live;
    for (int step = 0; step < 2000; ++step) {
        const std::uint64_t size = 1 + random() % 100'000;
        if (const Address address = heap.allocate(memory, size, {})) live[address] = size;
        if (random() % 3 == 0) continue;
        const auto chosen = std::next(live.begin(), static_cast<int>(random() % live.size()));
        ASSERT_TRUE(heap.release(chosen->first, {}));
        ASSERT_FALSE(heap.release(chosen->first, {}));
        live.erase(chosen);
    }
    Address end = 0;
    for (const auto& [address, size] : live) {
        EXPECT_GE(address, std::exchange(end, address + size));
        EXPECT_TRUE(heap.release(address, {}));
    }
    EXPECT_NE(heap.allocate(memory, heap.limit(), {}), 0);
    EXPECT_FALSE(heap.set_limit(1 << 30));
}

}  // namespace
}  // namespace tutor::test
