// A class on a server of its own, on the loopback: each student changes a lesson's parameter every 5 s, while
// a few more run endless loops. Usage: serve_bench [SECONDS [STUDENTS]]
#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <random>

#include "base/paths.h"
#include "base/text.h"
#include "local_engine/executor.h"
#include "local_engine/jobs.h"
#include "network/socket_client.h"
#include "remote/remote_engine.h"
#include "system/child_process.h"

namespace {

using namespace tutor;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto change_interval = 5s;
constexpr int loopers = 5;

/// A job, and what it prints when it runs here alone.
struct Change {
    engine::Job job;
    std::string output;
};

/// Every lesson whose output is the same from run to run, with its first number at a few values.
std::vector<Change> changes_of_course(std::vector<double>& alone) {
    engine::Executor executor({.for_window = true});
    std::vector<Change> changes;
    for (const course::Lesson& lesson : course::load_course().lessons) {
        const auto number =
            std::ranges::find(lesson.parameters, course::Parameter::Kind::integer, &course::Parameter::kind);
        for (int step = 0; number != lesson.parameters.end() && step < 4; ++step) {
            const std::int64_t value = number->lowest + (number->highest - number->lowest) * step * step / 9;
            const course::Values values = {{number->name, value}};
            if (invocation_of(lesson, values).varies) continue;
            engine::Job job = engine::lesson_job(lesson, values, engine::Where::simulator);
            job.lesson = lesson.id;
            job.settings = {fmt::format("{}={}", number->name, value)};
            const Clock::time_point began = Clock::now();
            changes.push_back({job, executor.run(job).output});
            alone.push_back(std::chrono::duration<double, std::milli>(Clock::now() - began).count());
        }
    }
    return changes;
}

struct Student {
    std::unique_ptr<remote::RemoteEngine> engine;
    Clock::time_point next;
    Clock::time_point asked;
    const Change* awaited = nullptr;
};

double resident_mib(pid_t process) {
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident;
    return static_cast<double>(resident) / 256;
}

void print_times(const char* what, std::vector<double> times) {
    std::ranges::sort(times);
    fmt::print("{}: median {:.1f} ms, 95% under {:.1f}, worst {:.1f} ({} runs)\n", what,
               times.at(times.size() / 2), times.at(times.size() * 95 / 100), times.back(), times.size());
}

network::Url link_of(ChildProcess& server) {
    std::string said;
    while (!contains(said, "\n") && !server.output_ended()) {
        ChildProcess::wait(std::array{&server}, 1s);
        said += server.take_output();
    }
    if (const auto url = network::parse_url(said.substr(0, said.find('\n')))) return *url;
    throw std::runtime_error(server.error_output());
}

int measure(std::chrono::seconds length, int count) {
    std::vector<double> alone;
    const std::vector<Change> changes = changes_of_course(alone);
    print_times("The same jobs alone, with no server", alone);
    ChildProcess server({{install_prefix() / "bin/cuda-tutor", "serve", "--port", "0", "--on", "simulator"}},
                        {});
    const network::Url link = link_of(server);

    std::mutex mutex;
    std::condition_variable heard;
    const Clock::time_point start = Clock::now() + 3s;
    std::vector<Student> students(count + loopers);
    for (int index = 0; index < std::ssize(students); ++index) {
        students[index] = {
            std::make_unique<remote::RemoteEngine>(connect_to(link, "runs", [&] { heard.notify_one(); })),
            start + std::chrono::milliseconds(change_interval) * index / count};
    }
    const Change endless{{.build = {{{"loop.cu", "int main() { for (volatile int i = 0;; i = 1) {} }\n"}}}}};
    std::mt19937 random(1);
    std::vector<double> times;
    int wrong = 0;
    int loops = 0;
    const auto is_waiting = [](const Student& student) { return student.awaited != nullptr; };
    for (Clock::time_point report = start + length / 10, now = Clock::now();
         now < start + length ||
         (now < start + length + 30s && std::any_of(students.begin(), students.begin() + count, is_waiting));
         now = Clock::now()) {
        for (int index = 0; index < std::ssize(students); ++index) {
            Student& student = students[index];
            if (const auto update = student.engine->take_update();
                update && !update->early && student.awaited) {
                if (index < count)
                    times.push_back(
                        std::chrono::duration<double, std::milli>(Clock::now() - student.asked).count());
                loops += index >= count && update->trace->ending.kind == Ending::Kind::limit ? 1 : 0;
                wrong += index < count && (update->trace->output != student.awaited->output ||
                                           update->trace->ending.kind == Ending::Kind::unavailable)
                             ? 1
                             : 0;
                student.awaited = nullptr;
            }
            if (student.awaited || now < student.next || now > start + length) continue;
            student.awaited = index < count ? &changes[random() % changes.size()] : &endless;
            student.asked = Clock::now();
            student.next += change_interval;
            student.engine->submit(student.awaited->job);
        }
        if (now > report) {
            fmt::print("After {} s the server holds {:.1f} MiB\n", (report - start) / 1s,
                       resident_mib(server.id()));
            report += length / 10;
        }
        ChildProcess::wait(std::array{&server}, {});
        std::unique_lock lock(mutex);
        heard.wait_for(lock, 5ms);
    }
    const auto lost = std::count_if(students.begin(), students.begin() + count, is_waiting);
    print_times("From a change to its result", times);
    fmt::print("{} students: {} wrong, {} lost. Meanwhile {} endless loops met the time limit.\n", count,
               wrong, lost, loops);
    students.clear();
    server.terminate();
    server.ends_within(10s);
    return wrong == 0 && lost == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
    return measure(std::chrono::seconds(argc > 1 ? std::stoi(argv[1]) : 600),
                   argc > 2 ? std::stoi(argv[2]) : 200);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
