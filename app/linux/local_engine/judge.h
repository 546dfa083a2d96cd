#pragma once

#include <map>

#include "local_engine/executor.h"

namespace tutor::engine {

using RunJob = std::function<Trace(const Job&, const std::stop_token&)>;

/// Compares attempts at an exercise with its answers, or its solution, which it runs only once for each
/// input.
class Judge {
public:
    /// `seed` picks the fresh numbers in the exercise's inputs.
    Judge(RunJob run, course::Exercise exercise, std::uint32_t seed)
        : run_(std::move(run)), exercise_(std::move(exercise)), inputs_(inputs_for(exercise_, seed)) {}
    Judge(Executor& executor, course::Exercise exercise, std::uint32_t seed)
        : Judge([&executor](const Job& job, const std::stop_token& stop) { return executor.run(job, stop); },
                std::move(exercise), seed) {}

    /// Runs the attempt in a scratch folder on each input. One that does not compile, or that meets a limit,
    /// gets no further inputs. Throws OverLimit for a source that makes nvcc run away.
    Verdict judge(Job attempt, const std::stop_token& stop = {});

    const std::vector<std::vector<std::string>>& inputs() const { return inputs_; }
    /// The solution's run on the input of this index. The exercise must have a solution.
    const Trace& solution_for(std::size_t input, Where where, const std::stop_token& stop);

private:
    void add_given_headers(Build& attempt) const;

    RunJob run_;
    course::Exercise exercise_;
    std::vector<std::vector<std::string>> inputs_;
    std::map<std::pair<Where, std::size_t>, Trace> solutions_;
};

}  // namespace tutor::engine
