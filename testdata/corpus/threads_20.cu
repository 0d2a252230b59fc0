// Options: -std=c++20
#include <atomic>
#include <bit>
#include <chrono>
#include <functional>
#include <iostream>
#include <latch>
#include <map>
#include <numbers>
#include <source_location>
#include <thread>

int main() {
    std::atomic<int> ready = 0;
    std::latch done(1);
    std::jthread worker([&] { ready = 42; ready.notify_all(); done.count_down(); });
    ready.wait(0);
    done.wait();
    std::cout << ready << std::bit_ceil(5u) << std::bit_cast<unsigned>(1.0f) << std::numbers::e << std::bind_front(std::plus(), 1)(2)
              << std::map<int, int>{{1, 2}}.contains(1) << int(std::chrono::year(2026) + std::chrono::years(1));
}
