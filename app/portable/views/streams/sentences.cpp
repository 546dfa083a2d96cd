#include "views/streams/sentences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "views/picture/wording.h"

namespace tutor::streams {
namespace {

constexpr std::size_t most_named = 3;

std::string end_name(const Trace& trace, const std::optional<Span>& end) {
    if (!end) return "?";
    const std::string& name = trace.regions[end->region].name;
    return name.empty() ? picture::region_title(trace, end->region) : name;
}

std::string event_name(const std::optional<EventRef>& event) {
    return event && !event->name.empty() ? "the event " + event->name : "an event";
}

class SentenceWriter {
public:
    SentenceWriter(const Trace& trace, const StreamOrder& order, StepIndex step)
        : trace_(trace), order_(order), step_(step) {}

    std::vector<std::string> write() {
        if (step_ < 0) return {"Nothing is queued yet."};
        const bool is_end = step_ >= std::ssize(trace_.steps);
        if ((is_end ? trace_.ending.calls_skipped : trace_.steps[step_].calls_skipped) > 0)
            say("Calls were left out just before this. They may have queued or waited, so earlier work is "
                "drawn as done.");
        for (const OrderFact& fact : trace_.order_facts) {
            if (fact.later.step != step_) continue;
            if (fact.kind == OrderFact::Kind::between_streams)
                say("A wait is missing: this and {} on line {} use the same bytes, and nothing orders them.",
                    fact.queued.name, fact.queued.where.line);
            if (fact.kind == OrderFact::Kind::host_access)
                say("A wait is missing: on line {} the host uses bytes of {} on line {}, which is still "
                    "pending.",
                    fact.later.where.line, fact.queued.name, fact.queued.where.line);
        }
        if (const auto operation = order_.operation_at(step_)) tell_operation(*operation);
        const auto wait = std::ranges::find(order_.host_waits(), step_, &HostWait::step);
        if (wait != order_.host_waits().end()) tell_wait(*wait);
        if (!is_end) tell_other_call(trace_.steps[step_]);
        tell_pending(is_end);
        return sentences_;
    }

private:
    template <typename... Values>
    void say(fmt::format_string<Values...> format, Values&&... values) {
        std::string& sentence = sentences_.emplace_back(fmt::format(format, std::forward<Values>(values)...));
        if (sentence.starts_with("the ")) sentence[0] = 'T';
    }

    const Step& step_of(OperationIndex index) const { return trace_.steps[order_.operations()[index].step]; }

    std::string stream_text(OperationIndex index) const {
        const StreamIndex stream = order_.operations()[index].stream;
        const StreamOrder::Stream& its = order_.streams()[stream];
        if (its.kind == StreamRef::Kind::per_thread) return "the per-thread stream";
        return stream == 0                      ? "the default stream"
               : its.name.empty()               ? stream_name(order_, stream)
               : its.name.starts_with("stream") ? its.name
                                                : "stream " + its.name;
    }

    std::string noun(OperationIndex index) const {
        const Step& step = step_of(index);
        if (step.launch) return "the kernel " + step.launch->kernel;
        if (step.action == Action::copy) return "the copy " + operation_label(trace_, step);
        if (step.action == Action::set && step.transfer)
            return "the memset of " + end_name(trace_, step.transfer->to);
        if (step.action == Action::record) return "the record of " + event_name(step.event);
        if (step.action == Action::stream_wait) return "the wait for " + event_name(step.event);
        return "the " + step.call;
    }

    std::string list(const std::vector<OperationIndex>& operations) const {
        std::vector<std::string> items;
        for (const OperationIndex each : std::span(operations).first(std::min(operations.size(), most_named)))
            items.push_back(fmt::format("{} (line {}, {})", noun(each), step_of(each).where.line,
                                        stream_name(order_, order_.operations()[each].stream)));
        if (operations.size() > most_named)
            items.push_back(fmt::format("{} more", operations.size() - most_named));
        if (items.size() == 1) return items.front();
        return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
    }

    std::vector<OperationIndex> work_so_far(const auto& wanted) const {
        std::vector<OperationIndex> found;
        for (OperationIndex each = 0;
             each < order_.operations().size() && order_.operations()[each].step <= step_; ++each) {
            if (is_work(step_of(each)) && wanted(each)) found.push_back(each);
        }
        return found;
    }

    void tell_operation(OperationIndex index) {
        const StreamOperation& operation = order_.operations()[index];
        const Step& step = step_of(index);
        const char* host = step.waited ? "The host waits until it is done." : "The host goes on.";
        if (step.action == Action::stream_wait) {
            say("Later work in {} waits for {}. {}", stream_text(index), event_name(step.event), host);
        } else {
            say("{} is queued in {}. {}", noun(index), stream_text(index), host);
        }
        const bool by_default_stream = std::ranges::any_of(operation.waits_for, [&](OperationIndex other) {
            return order_.operations()[other].stream != operation.stream &&
                   step.action != Action::stream_wait;
        });
        if (!operation.waits_for.empty())
            say("It comes after {}{}.", list(operation.waits_for),
                by_default_stream ? ", because the default stream and blocking streams wait for each other"
                                  : "");
        const auto beside =
            work_so_far([&](OperationIndex other) { return order_.may_overlap(index, other); });
        if (is_work(step) && !beside.empty()) say("It may overlap {}: nothing orders them.", list(beside));
        if (step.transfer && !step.waited) tell_of_pageable_memory(*step.transfer);
    }

    void tell_of_pageable_memory(const Transfer& transfer) {
        for (const std::optional<Span>& end : {transfer.from, transfer.to}) {
            if (!end || kernel_can_reach(trace_.regions[end->region].space)) continue;
            return say(
                "{} is not from cudaMallocHost. Unless it is registered, CUDA may make the host wait for "
                "this copy.",
                end_name(trace_, end));
        }
    }

    void tell_wait(const HostWait& wait) {
        const Step& step = trace_.steps[step_];
        if (order_.operation_at(step_)) return;
        if (wait.waits_for.empty()) {
            say("{} has nothing to wait for.", step.call);
        } else if (step.waited) {
            say("{} makes the host wait for {}{}.", step.call, list(wait.waits_for),
                has_earlier(wait) ? ", and so for all work ordered before that" : "");
        } else {
            say("{} finds finished: {}.", step.call, list(wait.waits_for));
        }
    }

    bool has_earlier(const HostWait& wait) const {
        return std::ranges::count(order_.operations(), std::optional(step_), &StreamOperation::finished_by) >
               std::ssize(wait.waits_for);
    }

    void tell_other_call(const Step& step) {
        if (step.action == Action::unknown) {
            say("{} is not known here, so any work that it queues or waits for is not drawn.", step.call);
        } else if (sentences_.empty()) {
            say("{} {}.", step.call,
                step.action == Action::query ? "does not wait, and the work is not finished"
                                             : "queues nothing and waits for nothing");
        }
    }

    void tell_pending(bool is_end) {
        const auto pending = work_so_far([&](OperationIndex each) { return order_.is_pending(each, step_); });
        const bool has_ended = is_end && trace_.ending.kind == Ending::Kind::exited;
        if (pending.empty()) {
            say("{}", has_ended ? "Nothing was pending when the program ended." : "Nothing is pending.");
        } else if (has_ended) {
            say("The program ended without waiting for {}.", list(pending));
        } else if (!order_.operation_at(step_)) {
            say("Still pending: {}.", list(pending));
        }
    }

    const Trace& trace_;
    const StreamOrder& order_;
    StepIndex step_;
    std::vector<std::string> sentences_;
};

}  // namespace

bool is_work(const Step& step) {
    return step.action == Action::launch || step.action == Action::copy || step.action == Action::set ||
           step.action == Action::host_function;
}

std::string stream_name(const StreamOrder& order, StreamIndex stream) {
    const StreamOrder::Stream& its = order.streams()[stream];
    if (stream == 0) return "default";
    if (its.kind == StreamRef::Kind::per_thread) return "per-thread";
    if (its.name.empty()) return fmt::format("stream {}", stream);
    // A loop may make one stream after another in the same variable.
    const auto earlier =
        std::ranges::count(order.streams().first(stream), its.name, &StreamOrder::Stream::name);
    return earlier == 0 ? its.name : fmt::format("{} #{}", its.name, earlier + 1);
}

std::string kind_text(StreamRef::Kind kind) {
    switch (kind) {
        case StreamRef::Kind::legacy_default: return "legacy stream";
        case StreamRef::Kind::non_blocking: return "non-blocking";
        default: return "blocking";
    }
}

std::string operation_label(const Trace& trace, const Step& step) {
    if (step.launch) return step.launch->kernel;
    if (step.transfer && step.action == Action::set) return "set " + end_name(trace, step.transfer->to);
    if (step.transfer)
        return end_name(trace, step.transfer->from) + " → " + end_name(trace, step.transfer->to);
    switch (step.action) {
        case Action::record: return "record";
        case Action::stream_wait: return "wait";
        case Action::allocate: return "malloc";
        case Action::free: return "free";
        case Action::host_function: return "host code";
        default: return step.call;
    }
}

std::string marker_subject(const Step& step) {
    return step.event ? step.event->name : step.arguments.empty() ? "" : step.arguments.front().text;
}

std::vector<std::string> sentences_at(const Trace& trace, const StreamOrder& order, StepIndex step) {
    return SentenceWriter(trace, order, step).write();
}

}  // namespace tutor::streams
