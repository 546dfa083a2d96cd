// A libFuzzer target for the server's reader of requests.
#include <cstdint>

#include "fuzz/readers/mutation.h"
#include "server/request_reader.h"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const tutor::course::Course course = tutor::course::load_course();
    tutor::fuzz::accepts_request({data, size}, course);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
    std::mt19937 random(seed);
    if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, most);
    return tutor::fuzz::mutated({data, size}, random).copy(data, most);
}
