// Options: -std=c++14
#include <complex>
#include <future>
#include <iomanip>
#include <iostream>
#include <regex>
#include <shared_mutex>
#include <sstream>
#include <tuple>
#include <valarray>

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

int main() {
    std::shared_timed_mutex lock;
    std::shared_lock<std::shared_timed_mutex> held(lock);
    auto pair = std::make_unique<std::tuple<int, std::complex<double>>>(4, std::complex<double>(3, 4));
    std::ostringstream text;
    text << std::quoted("a b") << std::abs(std::get<1>(*pair)) << std::valarray<int>(2, 21).sum();
    std::cout << text.str() << std::regex_match("ab", std::regex("a.")) << std::async([](auto x) { return x + 1; }, 1).get();
}
