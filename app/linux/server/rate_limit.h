#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace tutor::server {

/// A token bucket.
class RateLimit {
public:
    using Clock = std::chrono::steady_clock;

    RateLimit(double burst, double per_second) : burst_(burst), per_second_(per_second), left_(burst) {}

    /// One request may cost more than is left, and then those after it wait for the debt.
    bool allows(double cost = 1, Clock::time_point now = Clock::now()) {
        const std::chrono::duration<double> passed = now - std::exchange(counted_at_, now);
        left_ = std::min(burst_, left_ + passed.count() * per_second_);
        if (left_ < 1) return false;
        left_ -= cost;
        return true;
    }

private:
    double burst_;
    double per_second_;
    double left_;
    Clock::time_point counted_at_ = Clock::now();
};

}  // namespace tutor::server
