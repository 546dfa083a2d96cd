// The desktop's window with a server on the loopback: as its engine, and for votes.
#include <gmock/gmock.h>

#include "desktop/class_access.h"
#include "disk_storage/disk_storage.h"
#include "gui/sample_bench.h"
#include "local_engine/jobs.h"
#include "local_engine/replayer.h"
#include "network/socket_client.h"
#include "remote/remote_engine.h"
#include "server/class_server.h"
#include "support/local_workbench.h"
#include "window_driver/direct_driver.h"

namespace tutor::server {
namespace {

using gui::Key;
using testing::HasSubstr;

class OnAServer : public testing::Test {
protected:
    void start(std::uint16_t port) {
        server.emplace(ListenOptions{.port = port, .wants_token = true}, keys, load_served_course({}, {}),
                       RunOptions{.policy = {.where = engine::Where::simulator}});
    }
    network::Url first_start() {
        start(0);
        return network::parse_url(server.value().link()).value();
    }
    void open(const char* id) {
        bench.open_lesson(*find_lesson(bench.course(), id));
        window.wait_for_result();
    }

    const samples::OwnStateFolder state;
    const ClassKeys keys = new_class_keys();
    std::optional<ClassServer> server;
    const network::Url url = first_start();
    workbench::Workbench bench{course::load_course(),
                               std::make_unique<remote::RemoteEngine>(connect_to(url, "runs", {})),
                               std::make_unique<storage::DiskStorage>()};
    window_driver::DirectDriver window{bench};
};

TEST_F(OnAServer, EveryLessonGivesWhatItGivesHere) {
    engine::Executor executor;
    for (const course::Lesson& lesson : bench.course().lessons) {
        open(lesson.id.c_str());
        const Trace& there = *bench.result()->trace;
        const Trace here =
            executor.run(engine::lesson_job(lesson, bench.result()->values, engine::Where::simulator));
        EXPECT_EQ(there.ending.kind, here.ending.kind) << lesson.id << there.ending.reason;
        EXPECT_EQ(there.steps.size(), here.steps.size()) << lesson.id;
        EXPECT_EQ(there.findings.size(), here.findings.size()) << lesson.id;
        if (!invocation_of(lesson, bench.result()->values).varies) {
            EXPECT_EQ(there.output, here.output) << lesson.id;
        }
        EXPECT_THAT(there.program.library, testing::Not(HasSubstr("/")));
    }
}

TEST_F(OnAServer, AfterARestartTheSameResultCanStillBeSteppedInto) {
    open("first-kernel");
    server.reset();
    window.wait_for("server", "No connection");
    const auto& steps = bench.result()->trace->steps;
    bench.navigation().go_to(static_cast<StepIndex>(
        std::ranges::find_if(steps, [](const Step& step) { return step.launch.has_value(); }) -
        steps.begin()));
    bench.navigation().enter_kernel();
    start(static_cast<std::uint16_t>(std::stoi(url.port)));
    window.wait_for("status", "is about to run line");
    EXPECT_EQ(window.text_of("server"), "");
}

TEST(OnALaptop, TheWindowOpensAPortOnlyOnceAskedAndCountsAPhonesVote) {
    const samples::OwnStateFolder state;
    test::LocalWorkbench bench(course::load_course());
    window_driver::DirectDriver window(bench);
    workbench::ClassAccess access = gui::class_access_for({.vote_address = "127.0.0.1"}, {});
    int connections = 0;
    access.connect = [&, connect = access.connect] { return ++connections, connect(); };
    window.interface().main_window().set_platform({access});
    bench.open_lesson(*find_lesson(bench.course(), "wrong-way"));
    window.wait_for_result();
    window.type("p");
    EXPECT_EQ(connections, 0);
    window.click("header", "Vote");
    window.wait_for("vote", "0 votes so far");

    const std::string shown = replace_all(window.text_of("vote"), " ", "");
    const std::size_t start = shown.find("http://");
    const auto phone = connect_to(
        network::parse_url(shown.substr(start, shown.rfind("/vote") - start)).value(), "class", {});
    window.wait_until(
        [&] {
            for (const remote::ConnectionEvent& event : phone->take_events()) {
                using Kind = remote::ClassRequest::Kind;
                if (event.kind == remote::ConnectionEvent::Kind::opened)
                    phone->send(encode(remote::ClassRequest{Kind::join, "a"}));
                if (event.kind != remote::ConnectionEvent::Kind::message) continue;
                const remote::ClassState heard = remote::decode_class_state(event.text);
                if (!heard.choice)
                    phone->send(encode(remote::ClassRequest{Kind::vote, "", heard.ballot.value(), 2}));
            }
            return window.shows("vote", "1 vote so far");
        },
        "the vote");
    window.press(Key::page_down);
    window.wait_for("vote", "C 1 (100%)");
}

}  // namespace
}  // namespace tutor::server
