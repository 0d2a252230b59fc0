// Options: -std=c++20
#include <chrono>
#include <format>
#include <iostream>

int main() { std::cout << std::format("{:>5.2f} {:#x} {}", 2.5, 255, "text") << std::chrono::seconds(3); }
