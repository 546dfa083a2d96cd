// All that a server does with a stranger's message before it runs anything. The tests and the fuzzer share
// it.
#pragma once

#include <filesystem>

#include "remote/class_messages.h"
#include "remote/run_messages.h"
#include "server/admission.h"
#include "trace/json.h"

namespace tutor::fuzz {

/// False if it is refused as it should be. Any exception is a fault.
inline bool accepts_request(std::string_view line, const course::Course& course) {
    const auto require = [](bool holds, const char* what) {
        if (!holds) throw std::logic_error(what);
    };
    try {
        if (line.find("\"key\"") != std::string_view::npos)
            return !encode(remote::decode_class_request(line)).empty();
        const remote::Request request = remote::decode_request(line);
        if (request.trace && !remote::fits(request.question, *request.trace)) return false;
        const engine::Job job = server::admit(request.job, course, {});
        require(job.limits == server::Policy().limits && !job.reconnects, "the operator's limits hold");
        require(job.confined || job.build == request.job.build, "a lesson is the one that was asked for");
        require(!job.confined || job.where == engine::Where::simulator, "own code gets no GPU");
        for (const SourceFile& source : job.build.sources) {
            const std::filesystem::path staged =
                (std::filesystem::path("/in") / source.name).lexically_normal();
            require(staged.string().starts_with("/in/"), "no file is written outside the build's folder");
        }
        return true;
    } catch (const FormatError&) {
        return false;
    } catch (const OverLimit&) {
        return false;
    } catch (const server::Refusal&) {
        return false;
    }
}

}  // namespace tutor::fuzz
