#include "views/picture/layout.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

#include "picture/trace_builder.h"
#include "views/picture/comparison.h"
#include "views/picture/wording.h"

namespace tutor::picture {
namespace {

using namespace samples;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;

Picture picture_of(const Trace& trace, StepIndex position, const std::vector<Span>& marks = {}) {
    return lay_out(trace, plan_for(trace, {}), position, marks);
}

const Box* find_box(const Picture& picture, std::string_view name, Space space) {
    const auto box = std::ranges::find_if(picture.boxes, [&](const Box& each) {
        return each.labels.front().text.starts_with(name) && each.space == space;
    });
    return box == picture.boxes.end() ? nullptr : &*box;
}

Box box_in(const Picture& picture, std::string_view name, Space space) {
    const Box* box = find_box(picture, name, space);
    if (!box) throw std::runtime_error("no box " + std::string(name));
    return *box;
}

std::vector<std::string> texts_of(const Box& box) {
    std::vector<std::string> texts;
    texts.reserve(box.cells.size());
    for (const CellView& cell : box.cells) texts.push_back(cell.text);
    return texts;
}

std::string note_of(const Box& box) {
    return box.note.value_or(Note{}).text;
}

TEST(Picture, AddressesThatDifferInOneDigitReadDifferently) {
    const Type pointer{"int*", TypeKind::pointer, 8};
    std::map<std::string, Address> seen;
    for (int digit = 0; digit < 11; ++digit) {
        const Address address = Address{0x7000'0000'0000} | Address{2} << (4 * digit);
        const std::string text = short_value_text(pointer, address);
        EXPECT_TRUE(seen.emplace(text, address).second) << text;
        EXPECT_LE(text_width(text, TextStyle::code, 13), 102) << text;
    }
}

TEST(Picture, AStandInIsLevelWithItsSymbolAndLeftOfIt) {
    const Picture picture = picture_of(stand_in_mistake(), 0);
    const Box stand_in = box_in(picture, "g", Space::stand_in);
    const Box symbol = box_in(picture, "g", Space::device_symbol);
    EXPECT_EQ(stand_in.rect.y, symbol.rect.y);
    EXPECT_LT(stand_in.rect.right(), symbol.rect.x);
    EXPECT_EQ(symbol.cells[0].style, CellStyle::null);
    EXPECT_TRUE(stand_in.cells[0].changed);
    ASSERT_EQ(picture.arrows.size(), 1);
    EXPECT_EQ(picture.boxes[picture.arrows[0].from].space, Space::stand_in);
    EXPECT_EQ(picture.boxes[picture.arrows[0].to].space, Space::allocation);
}

TEST(Picture, TheStartShowsNothingOfTheFirstCall) {
    const Picture picture = picture_of(stand_in_mistake(), -1);
    EXPECT_FALSE(find_box(picture, "g", Space::allocation));
    EXPECT_THAT(texts_of(box_in(picture, "g", Space::stand_in)), ElementsAre("null"));
}

TEST(Picture, CellsAreUnwrittenThenChangedThenUnreadable) {
    const Trace trace = stand_in_mistake();
    const auto block = [&](StepIndex step) {
        return box_in(picture_of(trace, step), "g", Space::allocation);
    };
    EXPECT_THAT(texts_of(block(0)), ElementsAre("?", "?", "?", "?"));
    EXPECT_THAT(texts_of(block(1)), ElementsAre("1.5", "1.5", "1.5", "1.5"));
    EXPECT_THAT(block(1).cells, Each(Field(&CellView::changed, true)));
    EXPECT_EQ(note_of(block(1)), "16 bytes copied in");
    EXPECT_THAT(block(3).cells, Each(Field(&CellView::style, CellStyle::unreadable)));
}

TEST(Picture, AFaultingLaunchShowsWhatItsKernelStartedFromAndSaysSo) {
    const Picture picture = picture_of(stand_in_mistake(), 2);
    const Box symbol = box_in(picture, "g", Space::device_symbol);
    EXPECT_THAT(texts_of(symbol), ElementsAre("null"));
    EXPECT_EQ(note_of(symbol), "kernel followed this and faulted");
    EXPECT_THAT(picture.labels, Contains(Field(&Label::text, "as the kernel found it")));
}

TEST(Picture, ACopyIsAnArrowAndAFailedOneLooksDifferent) {
    EXPECT_THAT(picture_of(stand_in_mistake(), 1).arrows, Contains(Field(&Arrow::kind, Arrow::Kind::copy)));
    EXPECT_THAT(picture_of(stand_in_mistake(), 3).arrows,
                Contains(Field(&Arrow::kind, Arrow::Kind::failed_copy)));
}

TEST(Picture, HostVariablesThatNeverMeetTheGpuShowOnlyOnRequest) {
    const Trace trace = stand_in_mistake();
    EXPECT_FALSE(find_box(picture_of(trace, 0), "counter", Space::host_variable));
    EXPECT_TRUE(find_box(lay_out(trace, plan_for(trace, {.all_variables = true}), 0), "counter",
                         Space::host_variable));
}

TEST(Picture, AVariableThatOnlySetsASymbolShowsOnlyWhileItDoes) {
    TraceBuilder run;
    const RegionId symbol = run.add_symbol("N", Space::constant_symbol, int_type).second;
    run.copy(run.add("n", Space::host_variable, int_type), symbol);
    run.call("cudaDeviceSynchronize");
    EXPECT_TRUE(find_box(picture_of(run.trace, 0), "n", Space::host_variable));
    EXPECT_FALSE(find_box(picture_of(run.trace, 1), "n", Space::host_variable));
}

TEST(Picture, PointersInStructsAreToldApartByTextAsWellAsLook) {
    TraceBuilder run;
    const RegionId host = run.add("h", Space::host_heap, float_type, 4);
    run.call("cudaMalloc");
    const RegionId table = run.add("table", Space::allocation, record_type, 4);
    const RegionId freed = run.add("freed", Space::allocation, float_type, 4);
    const RegionId live = run.add("live", Space::allocation, float_type, 4);
    run.write<Address>(table, {0}, 8);
    run.point(table, freed, 24);
    run.point(table, host, 40);
    run.point(table, live, 56, 8);
    run.call("cudaFree");
    run.end(freed);
    const Picture picture = picture_of(run.trace, 1);
    EXPECT_THAT(texts_of(box_in(picture, "table", Space::allocation)),
                testing::IsSupersetOf({"null", "dangling", "to host", "to [2]"}));
    EXPECT_THAT(picture.arrows, ElementsAre(Field(&Arrow::kind, Arrow::Kind::dangling),
                                            Field(&Arrow::kind, Arrow::Kind::wrong_side),
                                            Field(&Arrow::kind, Arrow::Kind::pointer)));
    run.trace.ran_on.pageable_memory_access = true;
    EXPECT_EQ(picture_of(run.trace, 1).arrows[1].kind, Arrow::Kind::pointer);
}

TEST(Picture, AConstantReadSaysWhetherAWarpWasServedAtOnce) {
    TraceBuilder run;
    const RegionId table = run.add_symbol("table", Space::constant_symbol, float_type, 4).second;
    for (const std::uint64_t addresses : {2, 8})
        run.launch("k").report =
            KernelReport{{}, {{.target = {.region = table}, .warp_reads = 2, .warp_addresses = addresses}}};
    EXPECT_EQ(note_of(box_in(picture_of(run.trace, 0), "table", Space::constant_symbol)),
              "kernel read: 1 fetch a warp");
    EXPECT_EQ(note_of(box_in(picture_of(run.trace, 1), "table", Space::constant_symbol)),
              "kernel read: 4 fetches a warp");
}

TEST(Picture, ALongBufferIsElidedButKeepsItsMarkedCell) {
    const Trace trace = stand_in_mistake(1'000'000);
    const RegionId block = 4;
    const auto last_cell = [&](const std::vector<Span>& marks) {
        return box_in(picture_of(trace, 1, marks), "g", Space::allocation).cells.back();
    };
    EXPECT_EQ(last_cell({}).style, CellStyle::gap);
    EXPECT_EQ(last_cell({{block, 2000, 4}}).cell.path, "[500]");
    EXPECT_TRUE(last_cell({{block, 2000, 4}}).marked);
    EXPECT_EQ(last_cell({{block, 4'000'000, 4}}).style, CellStyle::outside);
}

TEST(Picture, ALoopsAllocationsShareOnePlace) {
    TraceBuilder run;
    for (int pass = 0; pass < 100; ++pass) {
        run.call("cudaMalloc");
        const RegionId block = run.add("d", Space::allocation, float_type, 4);
        run.trace.regions[block].origin = {0, 3};
        run.call("cudaFree");
        run.end(block);
    }
    EXPECT_EQ(plan_for(run.trace, {}).slots.size(), 1);
    EXPECT_TRUE(find_box(picture_of(run.trace, 198), "d", Space::allocation));
}

TEST(Picture, RegionsBeyondTheLimitAreCounted) {
    TraceBuilder run;
    run.call("cudaMalloc");
    for (int count = 0; count < 60; ++count) run.add("d", Space::allocation, float_type, 4);
    EXPECT_THAT(picture_of(run.trace, 0).labels, Contains(Field(&Label::text, "12 more are not drawn")));
}

TEST(Comparison, AStepAndAWholeRunMarkTheCellsThatChanged) {
    TraceBuilder run;
    const RegionId host = run.add("h", Space::host_heap, float_type, 2);
    run.write<float>(host, {1, 2});
    run.call("cudaMemcpy");
    run.write<float>(host, {1, 3});
    run.call("cudaFree");
    const auto changed = [](bool value) { return Field(&ComparedCell::changed, value); };
    EXPECT_EQ(region_to_compare(run.trace, 1), host);
    EXPECT_THAT(compare_step(run.trace, host, 0).cells, ElementsAre(changed(false), changed(true)));
    EXPECT_THAT(compare_step(run.trace, host, 1).cells, Each(changed(false)));
    EXPECT_EQ(compare_run(run.trace, host).cells[1].before, "2");
    EXPECT_EQ(compare_run(run.trace, host).cells[1].after, "3");
}

Trace random_trace(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
    const auto name = [&] { return std::string(1 + below(below(4) == 0 ? 50 : 8), 'x'); };
    const auto count = [&] { return 1 + below(below(3) == 0 ? 3000 : 12); };
    TraceBuilder run;
    const auto any_region = [&] { return below(run.trace.regions.size()); };
    const auto fill = [&](RegionId id) {
        const Region region = run.trace.regions[id];
        if (region.type == pointer_type || region.type == record_type) {
            const auto stride = run.trace.types[region.type].size;
            for (std::uint64_t at = stride - 8; at < std::min<std::uint64_t>(region.size, 100); at += stride)
                run.point(id, any_region(), at);
        } else {
            run.write(id, std::vector<std::uint32_t>(std::min(region.size, preview_bytes) / 4,
                                                     random() >> below(32)));
        }
    };
    for (int left = 1 + below(3); left > 0; --left)
        run.add_symbol(name(), below(2) ? Space::device_symbol : Space::constant_symbol, 1 + below(4),
                       below(2) ? 1 : count() % 200 + 1);
    for (int left = below(14); left >= 0; --left) {
        constexpr std::array spaces{Space::host_variable, Space::host_heap, Space::pinned, Space::managed,
                                    Space::allocation};
        switch (below(5)) {
            case 0: run.copy(any_region(), any_region(), below(2) * 700); break;
            case 1:
                run.launch(name());
                for (int arguments = below(11); arguments > 0; --arguments)
                    fill(run.add(name(), Space::argument, 1 + below(4)));
                break;
            case 2:
                run.call("cudaFree");
                run.end(any_region());
                break;
            default:
                run.call("cudaMalloc");
                fill(run.add(name(), spaces.at(below(5)), 1 + below(4), below(2) ? 1 : count()));
        }
        fill(any_region());
    }
    run.trace.findings = {{.marks = {{any_region(), below(64) - 8, 4}}}};
    return run.trace;
}

void expect_inside(const Rect& inner, const Rect& outer) {
    EXPECT_TRUE(inner.x >= outer.x - 0.1F && inner.y >= outer.y - 0.1F &&
                inner.right() <= outer.right() + 0.1F && inner.bottom() <= outer.bottom() + 0.1F);
}

void expect_nothing_overlaps(const Picture& picture) {
    for (const Box& box : picture.boxes) {
        expect_inside(box.rect, {0, 0, picture.width, picture.height});
        for (const Box& other : picture.boxes) {
            if (&other == &box) continue;
            EXPECT_FALSE(box.rect.overlaps(other.rect) || (box.note && box.note->rect.overlaps(other.rect)));
        }
        std::vector<Rect> parts;
        parts.reserve(box.labels.size() + box.cells.size());
        for (const Label& label : box.labels) parts.push_back(label.rect);
        for (const CellView& cell : box.cells) {
            EXPECT_LE(text_width(cell.text, TextStyle::code, cell.text_size), cell.rect.width);
            parts.push_back(cell.rect);
        }
        for (const Rect& part : parts) {
            expect_inside(part, box.rect);
            EXPECT_LE(std::ranges::count_if(
                          parts, [&](const Rect& other) { return part.inset(0.1F, 0.1F).overlaps(other); }),
                      1);
        }
    }
}

bool is_on_side_of(Point point, const Rect& box) {
    return (point.x == box.x || point.x == box.right()) && point.y > box.y && point.y < box.bottom();
}

void expect_arrows_avoid_boxes(const Picture& picture) {
    for (const Arrow& arrow : picture.arrows) {
        EXPECT_TRUE(is_on_side_of(arrow.points.front(), picture.boxes[arrow.from].rect));
        EXPECT_TRUE(is_on_side_of(arrow.points.back(), picture.boxes[arrow.to].rect));
        for (std::size_t at = 1; at < arrow.points.size(); ++at) {
            const Point a = arrow.points[at - 1];
            const Point b = arrow.points[at];
            const Rect piece{std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x),
                             std::abs(a.y - b.y)};
            expect_inside(piece, {0, 0, picture.width, picture.height});
            for (const Box& box : picture.boxes) EXPECT_FALSE(piece.overlaps(box.rect.inset(0.1F, 0.1F)));
        }
    }
}

TEST(Picture, InRandomRunsNothingOverlapsArrowsAvoidBoxesAndBoxesStayPut) {
    std::size_t arrows = 0;
    for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
        const Trace trace = random_trace(seed);
        const Plan plan = plan_for(trace, {400 + 5.F * static_cast<float>(seed),
                                           300 + 100.F * static_cast<float>(seed % 9), seed % 2 == 0});
        std::map<RegionId, Rect> places;
        for (StepIndex position = -1; position <= std::ssize(trace.steps); ++position) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", position " << position);
            const Picture picture = lay_out(trace, plan, position, trace.findings[0].marks);
            expect_nothing_overlaps(picture);
            expect_arrows_avoid_boxes(picture);
            arrows += picture.arrows.size();
            for (const Box& box : picture.boxes) {
                EXPECT_TRUE(!box.region || places.emplace(*box.region, box.rect).first->second == box.rect);
            }
        }
    }
    EXPECT_GT(arrows, 2000);
}

}  // namespace
}  // namespace tutor::picture
