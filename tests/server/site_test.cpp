#include "server/site.h"

#include <gmock/gmock.h>

#include "server/classroom.h"

namespace tutor::server {
namespace {

using remote::ClassRequest;

int status_of(const Access& access, const std::string& target, const std::string& host,
              const std::string& origin = "") {
    Site site(access);
    site.add("", Resource("text/plain", "page"));
    site.add(
        "health", [](const network::HttpRequest&) { return text_response(200, "ok"); }, false);
    return site.respond({"GET", target, host, origin}).status;
}

TEST(Site, OnTheLoopbackAnswersOnlyToItsOwnNamesAndPages) {
    for (const char* host : {"localhost:8080", "127.0.0.1:9", "[::1]:8080", "LOCALHOST"})
        EXPECT_EQ(status_of({}, "/", host), 200) << host;
    for (const char* host :
         {"", "other.test", "127.0.0.1.other.test", "localhost/x", "192.0.2.1", "a@localhost"})
        EXPECT_EQ(status_of({}, "/", host), 403) << host;
    EXPECT_EQ(status_of({}, "/", "localhost:8080", "http://localhost:8080"), 200);
    for (const char* origin : {"null", "http://localhost:8081", "http://other.test"})
        EXPECT_EQ(status_of({}, "/", "localhost:8080", origin), 403) << origin;
}

TEST(Site, WithATokenNeedsItForAllButItsHealth) {
    const Access access{"token", network::parse_url("https://example.test/cuda"), false, "lab.example.test"};
    for (const char* target : {"/token/", "/TOKEN/?x", "/cuda/token/", "/health", "/cuda/health"})
        EXPECT_EQ(status_of(access, target, "example.test", "https://example.test"), 200) << target;
    for (const char* target : {"/", "/toke/", "/tokens/", "/cuda/", "//token/"})
        EXPECT_EQ(status_of(access, target, "example.test"), 403) << target;
    EXPECT_EQ(status_of(access, "/token", "192.0.2.1:80"), 308);
    EXPECT_EQ(status_of(access, "/token/../etc/passwd", "lab"), 404);
}

TEST(RateLimit, AllowsABurstAndThenItsRate) {
    RateLimit limit(3, 2);
    const auto start = RateLimit::Clock::now();
    EXPECT_TRUE(limit.allows(5, start));
    EXPECT_FALSE(limit.allows(1, start + std::chrono::seconds(1)));
    EXPECT_TRUE(limit.allows(1, start + std::chrono::seconds(2)));
}

class Votes : public testing::Test {
protected:
    struct Listener : network::Peer {
        void send(std::string message, Need /*need*/) override {
            state = remote::decode_class_state(message);
        }
        remote::ClassState state;
    };
    struct Member {
        std::shared_ptr<Listener> listener = std::make_shared<Listener>();
        std::unique_ptr<network::SocketHandler> handler;

        const remote::ClassState& say(const ClassRequest& request) const {
            handler->receive(encode(request));
            return listener->state;
        }
        const remote::ClassState& vote(int choice) const {
            return say({.kind = ClassRequest::Kind::vote,
                        .ballot = listener->state.ballot.value(),
                        .choice = choice});
        }
    };

    Member enter(ClassRequest::Kind kind, const std::string& key) {
        Member member;
        member.handler = room.join(member.listener);
        member.say({kind, key});
        return member;
    }
    const remote::Ballot& tally() const { return lecturer.listener->state.ballot.value(); }
    void SetUp() override {
        lecturer.say({.kind = ClassRequest::Kind::open, .ballot = {.choices = {"a", "b"}}});
    }

    Classroom room{"secret", "http://127.0.0.1/vote"};
    Member lecturer = enter(ClassRequest::Kind::lead, "secret");
};

TEST_F(Votes, AVoterCountsOnceFromAnyNumberOfTabsAndSeesNoTallyUntilItIsRevealed) {
    const Member phone = enter(ClassRequest::Kind::join, "ada");
    phone.vote(0);
    EXPECT_THAT(enter(ClassRequest::Kind::join, "ada").vote(1).ballot.value().votes, testing::IsEmpty());
    EXPECT_THAT(phone.say({ClassRequest::Kind::join, "another"}).refusal,
                testing::HasSubstr("joined already"));
    EXPECT_THAT(phone.vote(2).refusal, testing::HasSubstr("no such choice"));
    EXPECT_THAT(tally().votes, testing::ElementsAre(0, 1));
    lecturer.say({ClassRequest::Kind::reveal});
    EXPECT_THAT(phone.vote(0).refusal, testing::HasSubstr("closed"));
    EXPECT_THAT(phone.listener->state.ballot.value().votes, testing::ElementsAre(0, 1));
}

TEST_F(Votes, ASecondRoundStartsEmptyKeepsTheFirstAndTakesNoLateVoteForIt) {
    const Member phone = enter(ClassRequest::Kind::join, "ada");
    const remote::Ballot first = phone.vote(1).ballot.value();
    lecturer.say({ClassRequest::Kind::again});
    phone.say({.kind = ClassRequest::Kind::vote, .ballot = first});
    EXPECT_EQ(tally().count, 0);
    phone.vote(0);
    EXPECT_THAT(tally().votes, testing::ElementsAre(1, 0));
    EXPECT_THAT(tally().earlier_votes, testing::ElementsAre(0, 1));
}

TEST_F(Votes, OnlyTheLecturerOpensClosesRevealsOrLeads) {
    using Kind = ClassRequest::Kind;
    const remote::Ballot before = tally();
    const Member student = enter(Kind::lead, "secreT");
    for (const Kind kind : {Kind::open, Kind::reveal, Kind::again, Kind::close, Kind::go})
        EXPECT_EQ(student.say({.kind = kind, .key = "secret", .ballot = before}).refusal,
                  "Only the lecturer can do that.");
    EXPECT_EQ(tally(), before);
    EXPECT_THAT(student.listener->state.qr_code, testing::IsEmpty());
}

}  // namespace
}  // namespace tutor::server
