#include "server/fair_queue.h"

#include <gmock/gmock.h>

#include <future>

namespace tutor::server {
namespace {

class OneWorker : public testing::Test {
protected:
    std::shared_ptr<Task> add(const std::shared_ptr<Account>& account,
                              const std::function<void(const std::stop_token&)>& work,
                              std::function<void(std::size_t)> tell_place = {}) {
        auto task = std::make_shared<Task>();
        task->account = account;
        task->work = [work](Worker&, const std::stop_token& stop) { work(stop); };
        task->tell_place = std::move(tell_place);
        queue.add(task);
        return task;
    }

    /// Returns once it is running. It ends only when it is stopped.
    std::shared_ptr<Task> add_endless(const std::shared_ptr<Account>& account) {
        auto task = add(account, [this](const std::stop_token& stop) {
            began.set_value();
            while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        });
        began.get_future().wait();
        return task;
    }

    std::promise<void> began;
    std::promise<void> ended;
    std::promise<std::size_t> place;
    std::string order;
    FairQueue queue{1, 0, [] { return make_local_worker({}, 0); }};
};

TEST_F(OneWorker, WhoeverHasJustUsedItWaitsBehindThoseWhoHaveNot) {
    const auto greedy = std::make_shared<Account>();
    const auto endless = add_endless(greedy);
    add(greedy, [&](const auto&) { order += "g", ended.set_value(); });
    add(std::make_shared<Account>(), [&](const auto&) { order += "w"; })->is_withdrawn = true;
    add(std::make_shared<Account>(), [&](const auto&) { order += "f"; });
    endless->is_withdrawn = true;
    ended.get_future().wait();
    EXPECT_EQ(order, "fg");
}

TEST_F(OneWorker, WhoeverWaitsIsToldTheirPlace) {
    add_endless(std::make_shared<Account>());
    add(std::make_shared<Account>(), [](const auto&) {});
    add(
        std::make_shared<Account>(), [](const auto&) {}, [&](std::size_t told) { place.set_value(told); });
    EXPECT_EQ(place.get_future().get(), 2);
}

}  // namespace
}  // namespace tutor::server
